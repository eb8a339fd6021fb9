// The improved staggered operator, a thread to a site. The host defines the box, as in LatticeShape.
// Each link is stored once: its second use, by the hop backwards, mostly finds it in a cache.

template <int> struct Precision { typedef double Real; typedef double2 Complex; };
template <> struct Precision<1> { typedef float Real; typedef float2 Complex; };
typedef Precision<WORDS>::Real Real;
typedef Precision<WORDS>::Complex Complex;

struct Hops {
  const Complex* links;
  const double* source;
  double* result;
  Index stride, count;
  const int* border;
};

// Colour c of a site whose 64-bit words are `step` apart.
DEVICE Complex colour(const double* site, Index step, int c) {
  if constexpr (WORDS == 1) return *(const Complex*)(site + c * step);
  return {(Real)site[2 * c * step], (Real)site[(2 * c + 1) * step]};
}

// sum += η U ψ, or sum -= η U† ψ for a hop backwards.
DEVICE void addHop(Complex (&sum)[3], const Complex* link, const double* site, Index step, bool backwards, Real eta) {
  FOR(j, 3) {
    const Complex psi = colour(site, step, j);
    const Real c = eta * psi.x, d = eta * psi.y;
    FOR(i, 3) {
      const Complex u = __ldg(link + GROUP * (backwards ? 3 * j + i : 3 * i + j));
      const Real a = backwards ? -u.x : u.x, b = u.y;
      sum[i].x = fma(-b, d, fma(a, c, sum[i].x));
      sum[i].y = fma(b, c, fma(a, d, sum[i].y));
    }
  }
}

// Adds a direction's hops that stay in the box, or those that leave it. Returns the coordinate.
template <bool EXTERIOR, int EXTENT, int STRIDE, int BEFORE, int AFTER, int FAT, int LONG>
DEVICE int addDirection(Complex (&sum)[3], const Hops& a, unsigned site, Real eta) {
  const int coordinate = site / STRIDE % EXTENT;
  FOR(hop, 4) {
    const int distance = 2 * hop - DEPTH, target = coordinate + distance;
    const bool backwards = distance < 0, leaves = BEFORE >= 0 && (target < 0 || target >= EXTENT);
    if (leaves != EXTERIOR) continue;
    const double* from;
    unsigned behind;
    if (EXTERIOR) {
      const int inLayer = site % STRIDE + site / STRIDE / EXTENT * STRIDE;
      const int inFace = (backwards ? target + DEPTH : target - EXTENT) * (SITES / EXTENT) + inLayer;
      from = a.source + (Index)((backwards ? BEFORE : AFTER) + inFace) * 3 * WORDS;
      behind = SITES + inFace;
    } else {
      behind = site + ((unsigned)(target + DEPTH * EXTENT) % EXTENT - coordinate) * STRIDE;
      from = a.source + behind;
    }
    const unsigned link = (distance * distance == 1 ? FAT : LONG) + (backwards ? behind : site);
    addHop(sum, a.links + (Index)(link / GROUP) * 9 * GROUP + link % GROUP, from, EXTERIOR ? 1 : a.stride, backwards, eta);
  }
  return coordinate;
}

#define ADD_DIRECTION(mu)                                                                              \
  parity += addDirection<EXTERIOR, EXTENT_##mu, STRIDE_##mu, BEFORE_##mu, AFTER_##mu, FAT_##mu, LONG_##mu>( \
      sum, a, site, parity % 2 ? -SIGN_##mu : SIGN_##mu)

template <bool EXTERIOR>
DEVICE void visit(const Hops& a) {
  const unsigned thread = blockIdx.x * THREADS + threadIdx.x;
  if (thread >= a.count) return;
  const unsigned site = EXTERIOR ? a.border[thread] : thread;
  double* out = a.result + site;
  Complex sum[3] = {};
  if (EXTERIOR) FOR(c, 3) sum[c] = colour(out, a.stride, c);
  unsigned parity = 0;
  ADD_DIRECTION(0);
  ADD_DIRECTION(1);
  ADD_DIRECTION(2);
  ADD_DIRECTION(3);
  FOR(c, 3) {
    if constexpr (WORDS == 1) {
      *(Complex*)(out + c * a.stride) = sum[c];
    } else {
      out[2 * c * a.stride] = sum[c].x;
      out[(2 * c + 1) * a.stride] = sum[c].y;
    }
  }
}

// Few threads with many registers keep more loads in flight than the other way round.
extern "C" __global__ void __launch_bounds__(THREADS, 2) interior(const Hops a) { visit<false>(a); }

extern "C" __global__ void __launch_bounds__(THREADS, 2) exterior(const Hops a) { visit<true>(a); }
