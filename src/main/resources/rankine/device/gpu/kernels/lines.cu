// y = Σ Rᵀ S (K₁⁻¹ ⊗ K₂⁻¹ ⊗ K₃⁻¹) S R x over lattices of zones, as LinePlan describes it.
// The host defines DEGREE, COMPONENTS, THREADS, TILE_DOUBLES, LONG_LINES and RUN_UP.

struct Scaling {
  const double *inverseDiagonal, *unscaled;
  double* scales;
  const int* rowOf;
  Index copyCount;
};

extern "C" __global__ void scaleCopies(const Scaling a) {
  EACH(copy, a.copyCount) a.scales[copy] = a.unscaled[copy] * sqrt(a.inverseDiagonal[a.rowOf[copy]]);
}

struct Sum {
  const double* x;
  double* y;
  const double* values;
  const int *starts, *copies;
  const unsigned char* fixed;
  Index rows, stride, copyCount;
  const double* wanted;
  double* sums;
};

// Bit c is set if component c is still wanted.
DEVICE unsigned wantedMask(const double* wanted) {
  unsigned mask = 0;
  FOR(c, COMPONENTS) mask |= (wanted[c] != 0) << c;
  return mask;
}

extern "C" __global__ void __launch_bounds__(THREADS) sumCopies(const Sum a) {
  const unsigned wanted = wantedMask(a.wanted);
  if (wanted == 0) return;
  double products[COMPONENTS] = {};
  for (int row = blockIdx.x * THREADS + threadIdx.x; row < a.rows; row += gridDim.x * THREADS) {
    const unsigned kept = wanted & ~__ldg(a.fixed + row);
    double x[COMPONENTS], y[COMPONENTS] = {};
    FOR(c, COMPONENTS) x[c] = __ldg(a.x + c * a.stride + row);
    _Pragma("unroll 1") for (int k = __ldg(a.starts + row), end = __ldg(a.starts + row + 1); k < end; k++) {
      const int copy = __ldg(a.copies + k);
      FOR(c, COMPONENTS) y[c] += __ldg(a.values + c * a.copyCount + copy);
    }
    FOR(c, COMPONENTS) if (kept >> c & 1) {
      a.y[c * a.stride + row] = y[c];
      products[c] = fma(x[c], y[c], products[c]);
    }
  }
  addBlockSums(products, COMPONENTS, a.sums);
}

// Neighbouring lines of one lattice.
struct Tile {
  int firstCopy, firstLine, lines, stride, length, firstFactor, cyclic;
};

struct Solve {
  double* values;
  const double* factors;
  const Tile* tiles;
  Index copyCount, factorCount;
  const double *wanted, *x, *scales;
  const int* rowOf;
  Index stride, isFirstAxis, isLastAxis;
};

DEVICE constexpr int entry(int i, int j) { return i * (i + 1) / 2 + j; }

constexpr int TRIANGLE = (DEGREE + 1) * (DEGREE + 2) / 2;

// The zones whose nodes are fetched together.
constexpr int AHEAD = DEGREE < 3 ? 6 / DEGREE : DEGREE < 5 ? 2 : 1;

// The two substitutions of L⁻ᵀ D⁻¹ L⁻¹, over the zones from `from` up to `to`. They touch each zone's
// nodes but its last, and return what the next zone takes as `carried`.
struct Line {
  double* nodes;
  int step;
  const double* factors;

  __device__ double& at(int zone, int node) const { return nodes[(zone * DEGREE + node) * step]; }
  __device__ double factor(int zone, int i, int j) const { return __ldg(factors + zone * TRIANGLE + entry(i, j)); }

  template <bool STORES>
  __device__ double forward(int from, int to, double carried) const {
    _Pragma("unroll 1") for (; from < to; from += AHEAD) {
      double v[AHEAD][DEGREE + 1] = {};
      FOR(k, AHEAD) if (from + k < to) FOR(i, DEGREE) v[k][i] = at(from + k, i);
      FOR(k, AHEAD) if (const int zone = from + k; zone < to) {
        v[k][0] += carried;
        FOR(j, DEGREE) {
          FOR(i, DEGREE + 1) if (i > j) v[k][i] = fma(factor(zone, i, j), v[k][j], v[k][i]);
          if (STORES) at(zone, j) = v[k][j] * factor(zone, j, j);
        }
        carried = v[k][DEGREE];
      }
    }
    return carried;
  }

  // Solves for the line's last node.
  __device__ double turn(int zones, double carried) const {
    return at(zones, 0) = (at(zones, 0) + carried) * factor(zones - 1, DEGREE, DEGREE);
  }

  template <bool STORES>
  __device__ double backward(int from, int to, double carried) const {
    _Pragma("unroll 1") for (; to > from; to -= AHEAD) {
      double v[AHEAD][DEGREE + 1] = {};
      FOR(k, AHEAD) if (to - k > from) FOR(i, DEGREE) v[k][i] = at(to - 1 - k, i);
      FOR(k, AHEAD) if (const int zone = to - 1 - k; zone >= from) {
        v[k][DEGREE] = carried;
        FOR(done, DEGREE) {
          const int i = DEGREE - done;
          FOR(j, DEGREE) if (j < i) v[k][j] = fma(factor(zone, i, j), v[k][i], v[k][j]);
          if (STORES) at(zone, i - 1) = v[k][i - 1];
        }
        carried = v[k][0];
      }
    }
    return carried;
  }

  // On a cyclic line of so many zones: u += gap w at the nodes from `from` up to `to`.
  __device__ void join(int zones, double gap, int from, int to) const {
    const double* weights = factors + zones * TRIANGLE;
    _Pragma("unroll 4") for (int node = from; node < to; node++) nodes[node * step] = fma(__ldg(weights + node), gap, nodes[node * step]);
  }

  __device__ double gap(int zones) const { return at(0, 0) - at(zones, 0); }
};

DEVICE int firstCopy(const Tile& t, int line) {
  line += t.firstLine;
  return t.firstCopy + line % t.stride + line / t.stride * t.stride * t.length;
}

// Each thread takes a piece of a line. What is carried falls by DEGREE + 1 or more in each zone, so a
// run-up of RUN_UP zones finds it to round-off.
DEVICE void solveInPieces(const Tile& t, double* values, const double* factors) {
  const int mine = threadIdx.x % LONG_LINES, zones = (t.length - 1) / DEGREE;
  const int piece = (zones - 1) / (THREADS / LONG_LINES) + 1;
  const int from = threadIdx.x / LONG_LINES * piece, to = min(from + piece, zones);
  const bool works = mine < t.lines && from < to;
  const Line line = {values + firstCopy(t, min(mine, t.lines - 1)), t.stride, factors};
  double carried = works ? line.forward<false>(max(from - RUN_UP, 0), from, 0) : 0;
  __syncthreads();
  if (works) carried = line.forward<true>(from, to, carried);
  if (works && to == zones) line.turn(zones, carried);
  __syncthreads();
  if (const int end = min(to + RUN_UP, zones); works) carried = line.backward<false>(to, end, line.at(end, 0));
  __syncthreads();
  if (works) line.backward<true>(from, to, carried);
  if (!t.cyclic) return;
  __syncthreads();
  const double gap = line.gap(zones);
  __syncthreads();
  if (works) line.join(zones, gap, from * DEGREE, to * DEGREE + (to == zones));
}

// Calls move(place in the tile, copy) for the thread's nodes. A warp takes consecutive copies: along
// a line on the first axis, and across the lines on the others.
template <typename Mover>
DEVICE void eachNode(const Tile& t, int pitch, Mover move) {
  if (t.stride == 1) {
    const int first = t.firstCopy + t.firstLine * t.length;
    _Pragma("unroll 4") for (int k = threadIdx.x; k < t.lines * t.length; k += THREADS) {
      move(k + k / t.length * (pitch - t.length), first + k);
    }
  } else if (const int step = THREADS / t.lines; threadIdx.x < step * t.lines) {
    const int mine = threadIdx.x % t.lines, first = firstCopy(t, mine);
    _Pragma("unroll 4") for (int node = threadIdx.x / t.lines; node < t.length; node += step) {
      move(mine * pitch + node, first + node * t.stride);
    }
  }
}

// A block solves one component of a tile: in shared memory with a thread to a line, if it fits.
// The first axis fetches S R x, as scattered reads cost a fraction of scattered writes. The last applies S.
extern "C" __global__ void __launch_bounds__(THREADS, 4) solveLines(const Solve a) {
  __shared__ double tile[TILE_DOUBLES];
  const int c = blockIdx.x % COMPONENTS;
  if (a.wanted[c] == 0) return;
  const Tile t = a.tiles[blockIdx.x / COMPONENTS];
  // An odd pitch keeps the lines in different banks.
  const int pitch = t.length | 1;
  double* values = a.values + c * a.copyCount;
  const double* factors = a.factors + c * a.factorCount + t.firstFactor;
  const double* x = a.x + c * a.stride;
  const auto fetch = [&](int copy) { return __ldg(a.scales + copy) * __ldg(x + __ldg(a.rowOf + copy)); };
  if (pitch > TILE_DOUBLES / LONG_LINES) {
    if (a.isFirstAxis) eachNode(t, pitch, [&](int, int copy) { values[copy] = fetch(copy); });
    __syncthreads();
    solveInPieces(t, values, factors);
    __syncthreads();
    if (a.isLastAxis) eachNode(t, pitch, [&](int, int copy) { values[copy] *= __ldg(a.scales + copy); });
    return;
  }
  if (a.isFirstAxis) eachNode(t, pitch, [&](int place, int copy) { tile[place] = fetch(copy); });
  else eachNode(t, pitch, [&](int place, int copy) { tile[place] = values[copy]; });
  __syncthreads();
  if (threadIdx.x < t.lines) {
    const Line line = {tile + threadIdx.x * pitch, 1, factors};
    const int zones = (t.length - 1) / DEGREE;
    line.backward<true>(0, zones, line.turn(zones, line.forward<true>(0, zones, 0)));
    if (t.cyclic) line.join(zones, line.gap(zones), 0, t.length);
  } else {
    // Idle threads read a factor in each sector, as the solve would else wait for each in turn. A prefetch stops at the
    // second-level cache, and a load must have a use.
    const int count = (t.length - 1) / DEGREE * TRIANGLE;
    for (int k = 4 * (THREADS - 1 - threadIdx.x); k < count; k += 4 * (THREADS - t.lines)) {
      if (const double factor = __ldg(factors + k); isnan(factor)) tile[0] = factor;
    }
  }
  __syncthreads();
  if (a.isLastAxis) eachNode(t, pitch, [&](int place, int copy) { values[copy] = tile[place] * __ldg(a.scales + copy); });
  else eachNode(t, pitch, [&](int place, int copy) { values[copy] = tile[place]; });
}
