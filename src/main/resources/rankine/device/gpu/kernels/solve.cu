// Jacobi-preconditioned conjugate gradients for the mass matrix A, in one pass over memory and one
// reduction an iteration. With D the inverse diagonal, sweep s forms and applies a direction:
//
//   z = (p[s-1] - β[s-1] p[s-2]) - α[s-1] D q[s-1]      p[s] = z + β[s] p[s-1]      q[s] = A p[s]
//
// z is D r, so r is not stored. The sweep also sums (r, z), (p, q) and (q, D q), which give α[s] and
// the next (r, z) = α² (q, D q) - (r, z). x gains two steps in every second sweep.
//
// A patch updates its private rows in place. A row that patches share has three p and three q in
// turn, so that no patch waits for another within a sweep. PatchPlan gives the layout.
//
// Under COUPLED, some rows have a projector that acts on b and q, and the components make one solve.

// A row as one patch sees it.
struct Node {
  unsigned long long bits;

  DEVICE Index place() const { return bits & (1ULL << SLOT_SHIFT) - 1; }
  DEVICE int firstSlot() const { return bits >> SLOT_SHIFT & NO_SLOT; }
  DEVICE bool has(int bit) const { return bits >> bit & 1; }
  DEVICE bool isShared() const { return has(SHARED_BIT); }

  // Places of the row's vectors, from that of its D; a component is RUN further.
  static DEVICE int x() { return RUN; }
  DEVICE unsigned p(unsigned sweep) const { return RUN * (1 + DIM * (1 + (isShared() ? sweep % 3 : sweep % 2))); }
  DEVICE unsigned q(unsigned sweep) const { return RUN * (1 + DIM * (isShared() ? 4 + sweep % 3 : 3)); }
};

// The places that a sweep uses, for one kind of row. Looking them up is cheaper than dividing.
struct alignas(16) Places {
  unsigned lastQ, lastP, earlierP, p, q, nextQ;

  static DEVICE Places of(Node node, unsigned sweep) {
    return {node.q(sweep - 1), node.p(sweep - 1), node.p(sweep + 4), node.p(sweep), node.q(sweep), node.q(sweep + 1)};
  }
};

// One component's scalars, after its last sweep.
struct Progress {
  double active, iterations, norm, threshold, lastSweep, alpha, alphaBefore, beta, betaBefore;
};

constexpr int RZ = 0, PQ = DIM, QDQ = 2 * DIM, SUMS = 3 * DIM;

struct Control {
  Progress latest[DIM], byParity[2][DIM];
  double sums[3][SUMS];
  unsigned long long arrivals;
};
static_assert(sizeof(Control) == 8 * CONTROL_DOUBLES);

struct alignas(16) Patch {
  int firstNode, nodes, zones, pattern;
};

struct Sweeps {
  double* rows;
  Control* control;
  const Patch* patches;
  const unsigned long long* nodes;
  const unsigned* patterns;  // For each slot, in 16 bits, the next slot of the same row.
  const double* weights;
  Index firstPatch, endPatch, firstSweep, lastSweep, limit;
  double tolerance;
  const int* projectorOf;  // By node.
  const double* projectors;
  const double* b;
  Index stride;
  const int* origins;  // By node, its row in b.
};

DEVICE double total(const double* sums, int component) {
  if (!COUPLED) return __ldcg(sums + component);
  double sum = 0;
  FOR(c, DIM) sum += __ldcg(sums + c);
  return sum;
}

// Sets a component's α and β from the sums of that sweep.
DEVICE void judge(Progress& at, const double* sums, int c, unsigned sweep, const Sweeps& a) {
  const double rz = total(sums + RZ, c), alpha = quotient(rz, total(sums + PQ, c)), grown = alpha * alpha * total(sums + QDQ, c);
  if (!at.active) return;
  if (sweep == 1) at.threshold = a.tolerance * a.tolerance * rz;
  const bool steps = rz > at.threshold && isfinite(alpha);
  at.lastSweep = sweep;
  at.alphaBefore = at.alpha;
  at.betaBefore = at.beta;
  at.iterations += steps;
  at.alpha = steps ? alpha : 0;
  at.norm = steps ? fmax(0., grown - rz) + ROUND_OFF * (rz + grown) : rz;
  at.beta = quotient(at.norm, rz);
  at.active = steps && at.norm > at.threshold && sweep < a.limit;
}

// What a sweep reads of a component's Progress at each row.
struct alignas(16) Steps {
  double alpha, beta, alphaBefore, betaBefore;
};

DEVICE void project(const Sweeps& a, Node node, int number, double (&v)[DIM]) {
  if (!COUPLED || !node.has(PROJECTED_BIT)) return;
  const double* matrix = a.projectors + __ldg(a.projectorOf + number) * (DIM * DIM);
  double along[DIM] = {};
  FOR(c, DIM) FOR(k, DIM) along[c] = fma(__ldg(matrix + c * DIM + k), v[k], along[c]);
  FOR(c, DIM) v[c] = along[c];
}

// Forms p at a node, and hands it to the zones. Nothing is stored for a component that has ended.
DEVICE void direct(const Sweeps& a, Node node, int number, const Places to, unsigned sweep, unsigned active, const Steps* steps,
                   const unsigned short* links, double* work, double* sums) {
  const bool movesX = sweep % 2 == 1 && sweep > 1 && node.has(WRITES_BIT);
  double* row = a.rows + node.place();
  const double d = __ldcg(row);
  double q[DIM], p[DIM], before[DIM], x[DIM], fresh[DIM];
  if (sweep > 1) {
    FOR(c, DIM) q[c] = __ldcg(row + to.lastQ + c * RUN);
  } else {
    // With q[0] = b and α[0] = -1, the first sweep is like any other.
    FOR(c, DIM) q[c] = __ldg(a.b + c * a.stride + __ldg(a.origins + number));
    FOR(twice, 2) project(a, node, number, q);
  }
  FOR(c, DIM) p[c] = sweep > 1 ? __ldcg(row + to.lastP + c * RUN) : 0;
  FOR(c, DIM) before[c] = sweep > 2 ? __ldcg(row + to.earlierP + c * RUN) : 0;
  FOR(c, DIM) x[c] = movesX && sweep > 3 ? __ldcg(row + node.x() + c * RUN) : 0;
  const double diagonal = node.has(COUNTED_BIT) ? quotient(1, d) : 0;
  FOR(c, DIM) {
    const Steps at = steps[c];
    const double z = fma(-at.alpha * d, q[c], fma(-at.betaBefore, before[c], p[c]));
    fresh[c] = fma(at.beta, p[c], z);
    sums[c] = fma(z * diagonal, z, sums[c]);
    x[c] = fma(at.alpha, p[c], fma(at.alphaBefore, before[c], x[c]));
  }
  double *toP = row + to.p, *toQ = row + to.nextQ;
  FOR(c, DIM) if (node.has(WRITES_BIT) & active >> c) toP[c * RUN] = fresh[c];
  FOR(c, DIM) if (node.has(WRITES_BIT) & node.isShared()) toQ[c * RUN] = 0;
  FOR(c, DIM) if (movesX & active >> c) row[node.x() + c * RUN] = x[c];
  unsigned slot = node.firstSlot();
  do FOR(c, DIM) work[placeOf(slot) + c * Z] = fresh[c];
  while ((slot = links[slot]) != NO_SLOT);
}

// Sums the zones' parts of q. Adding v to a shared row that held w adds v (2 w + v) to its square.
DEVICE void collect(const Sweeps& a, Node node, int number, const Places& to, const unsigned short* links, const double* work, double* sums) {
  double* row = a.rows + node.place();
  const double d = __ldcg(row);
  double part[DIM], held[DIM] = {}, *q = row + to.q;
  unsigned slot = node.firstSlot();
  FOR(c, DIM) part[c] = work[placeOf(slot) + c * Z];
  while ((slot = links[slot]) != NO_SLOT) FOR(c, DIM) part[c] += work[placeOf(slot) + c * Z];
  FOR(c, DIM) part[c] = node.has(FIXED_BIT + c) ? 0 : part[c];
  project(a, node, number, part);
  if (node.isShared()) FOR(c, DIM) held[c] = atomicAdd(q + c * RUN, part[c]);
  else FOR(c, DIM) q[c * RUN] = part[c];
  FOR(c, DIM) sums[c] = fma(d * part[c], fma(2., held[c], part[c]), sums[c]);
}

// Calls body(node, its number) for a thread's nodes of a patch. Each is fetched while the one before it is worked on.
template <class Body>
DEVICE void forNodes(const Sweeps& a, const Patch& patch, Node next, Body body) {
#pragma unroll 1
  for (int i = threadIdx.x; i < patch.nodes; i += THREADS) {
    const Node node = next;
    if (i + THREADS < patch.nodes) next = {__ldg(a.nodes + patch.firstNode + i + THREADS)};
    body(node, patch.firstNode + i);
  }
}

DEVICE Node firstNode(const Sweeps& a, const Patch& patch) { return {__ldg(a.nodes + patch.firstNode + min((int)threadIdx.x, patch.nodes - 1))}; }

// Adds each component's sum over the warp to totals[], and clears it. Lanes first split the
// components between them, which saves most of the shuffles.
DEVICE void addWarpSums(double (&values)[4], double* totals) {
  const int lane = threadIdx.x % 32;
  FOR(k, 2) values[k] = (lane & 16 ? values[k + 2] : values[k]) + __shfl_xor_sync(~0u, lane & 16 ? values[k] : values[k + 2], 16);
  double sum = (lane & 8 ? values[1] : values[0]) + __shfl_xor_sync(~0u, lane & 8 ? values[0] : values[1], 8);
  FOR(step, 3) sum += __shfl_xor_sync(~0u, sum, 1 << step);
  if (lane % 8 == 0 && lane / 8 < DIM) totals[lane / 8] += sum;
  FOR(k, 4) values[k] = 0;
}

// Waits until `count` blocks have arrived, over the whole solve. It needs a cooperative launch.
// One warp calls it, between two of the block's barriers.
DEVICE void meet(Control* control, unsigned long long count) {
  __syncwarp();
  if (threadIdx.x == 0) {
#if __CUDA_ARCH__ >= 700
    asm volatile("red.release.gpu.global.add.u64 [%0], 1;" ::"l"(&control->arrivals) : "memory");
    unsigned long long seen;
    do asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(seen) : "l"(&control->arrivals) : "memory");
    while (seen < count);
#else
    __threadfence();
    atomicAdd(&control->arrivals, 1ULL);
    while (*(volatile unsigned long long*)&control->arrivals < count) {}
    __threadfence();
#endif
  }
  __syncwarp();
}

// Every block judges the sweep before for itself, from the same sums.
KERNEL sweeps(const Sweeps a) {
  extern __shared__ double shared[];
  __shared__ Progress progress[DIM];
  __shared__ Steps steps[DIM];
  __shared__ Places places[2];
  __shared__ double byWarp[THREADS / 32][SUMS];
  unsigned* linkPairs = (unsigned*)(shared + ITEMS * ITEM);
  const unsigned short* links = (const unsigned short*)linkPairs;
  const int thread = threadIdx.x;
  // Blocks start in their order, which turns round from one launch to the next, like a block's rounds.
  const int first = (int)a.firstPatch + (a.firstSweep % 2 == 0 ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
  const int rounds = ((int)a.endPatch - first + (int)gridDim.x - 1) / (int)gridDim.x;
  if (thread < DIM) progress[thread] = a.control->byParity[(a.firstSweep - 1) % 2][thread];
  if (thread % 32 < SUMS) byWarp[thread / 32][thread % 32] = 0;
  // To and fro, so that a sweep starts on what the last one left in L2. A patch and the thread's first node
  // are fetched while the patch before is collected.
  int number = rounds == 0 ? 0 : first + (a.firstSweep % 2 == 0 ? 0 : rounds - 1) * gridDim.x;
  Patch next = a.patches[number];
  Node lead = firstNode(a, next);
  int pattern;
  const auto link = [&] {
    pattern = next.pattern;
    for (int i = thread; i < LINK_PAIRS; i += THREADS) linkPairs[i] = __ldg(a.patterns + (Index)pattern * LINK_PAIRS + i);
  };
  link();
  for (unsigned sweep = a.firstSweep;; sweep++) {
    if (thread < DIM) {
      Progress& at = progress[thread];
      if (sweep > 1) judge(at, a.control->sums[(sweep - 1) % 3], thread, sweep - 1, a);
      steps[thread] = {at.alpha, at.beta, at.alphaBefore, at.betaBefore};
      if (blockIdx.x == 0) {
        a.control->latest[thread] = at;
        if (sweep == a.lastSweep) a.control->byParity[sweep % 2][thread] = at;
        FOR(k, 3) a.control->sums[(sweep + 1) % 3][k * DIM + thread] = 0;
      }
    }
    if (thread >= THREADS - 2) places[thread % 2] = Places::of({(unsigned long long)(thread % 2) << SHARED_BIT}, sweep);
    __syncthreads();
    unsigned active = 0;
    FOR(c, DIM) active |= (progress[c].active != 0) << c;
    if (active == 0) return;
    for (int round = 0; round < rounds; round++) {
      const Patch patch = next;
      const double* weights = a.weights + (Index)number * (POINTS * Z);
      if (round + 1 < rounds) number += sweep % 2 == 0 ? gridDim.x : -gridDim.x;
      if (patch.pattern != pattern) {
        link();
        __syncthreads();
      }
      double sums[4] = {};
      forNodes(a, patch, lead, [&](Node node, int i) { direct(a, node, i, places[node.isShared()], sweep, active, steps, links, shared, sums); });
      addWarpSums(sums, byWarp[thread / 32] + RZ);
      for (int i = 8 * thread; i < POINTS * Z; i += 8 * THREADS) prefetch(weights + i);
      weighPatch(shared, weights, patch.zones, sums);
      next = a.patches[number];
      addWarpSums(sums, byWarp[thread / 32] + PQ);
      forNodes(a, patch, lead, [&](Node node, int i) { collect(a, node, i, places[node.isShared()], links, shared, sums); });
      lead = firstNode(a, next);
      addWarpSums(sums, byWarp[thread / 32] + QDQ);
      __syncthreads();
    }
    if (thread < SUMS) {
      double sum = 0;
      FOR(warp, THREADS / 32) sum += byWarp[warp][thread];
      FOR(warp, THREADS / 32) byWarp[warp][thread] = 0;
      atomicAdd(a.control->sums[sweep % 3] + thread, sum);
    }
    if (sweep == a.lastSweep) return;
    if (thread < 32) meet(a.control, (unsigned long long)sweep * gridDim.x);
  }
}

// What the solves did since the host last asked, as in ResidentSolver.Result.
struct Totals {
  double iterations, excess;
};

// A list of nodes, beside a vector of the caller or a message.
struct Transfer {
  double* rows;
  Control* control;
  const unsigned long long* nodes;
  Index count;
  double* values;
  Index stride;
  const int* origins;
  Totals* totals;
};

// Readies the scalars for the first sweep of a solve.
DEVICE void reset(Control* control) {
  EACH(c, DIM) {
    Progress start = {};
    start.active = 1;
    start.alpha = -1;
    control->byParity[0][c] = start;
    FOR(k, 3) control->sums[1][k * DIM + c] = 0;
    control->arrivals = 0;
  }
}

extern "C" __global__ void copyDiagonal(const Transfer a) {
  EACH(i, a.count) if (const Node node = {a.nodes[i]}; node.has(WRITES_BIT)) a.rows[node.place()] = a.values[a.origins[i]];
  reset(a.control);
}

// Gives x, with the steps that it still lacks, and prepares the next solve.
extern "C" __global__ void leave(const Transfer a) {
  EACH(i, a.count) if (const Node node = {a.nodes[i]}; node.has(WRITES_BIT)) {
    double x[DIM];
    FOR(c, DIM) {
      const Progress& at = a.control->latest[c];
      const double* row = a.rows + node.place() + c * RUN;
      const unsigned sweep = at.lastSweep;
      x[c] = fma(at.alpha, row[node.p(sweep)], sweep > 2 ? row[node.x()] : 0);
      if (sweep % 2 == 0) x[c] = fma(at.alphaBefore, row[node.p(sweep - 1)], x[c]);
    }
    FOR(c, DIM) a.values[c * a.stride + a.origins[i]] = x[c];
    if (node.isShared()) FOR(c, DIM) a.rows[node.place() + node.q(1) + c * RUN] = 0;
  }
  reset(a.control);
  if (blockIdx.x == 0 && threadIdx.x == 0) FOR(c, DIM) {
    const Progress& at = a.control->latest[c];
    a.totals->iterations += at.iterations;
    if (at.norm > at.threshold) a.totals->excess = fmax(a.totals->excess, at.norm / at.threshold);
  }
}

struct Border {
  double* rows;
  Control* control;
  const unsigned long long* nodes;
  Index count;
  double* message;
  Index sweep;
  const int *starts, *terms;
};

// These two take so few registers that their blocks fit beside those of the interior's sweep.
#define BESIDE extern "C" __global__ void __launch_bounds__(BESIDE_THREADS, 2048 / BESIDE_THREADS)

BESIDE pack(const Border a) {
  EACH(k, a.count * DIM) {
    const Node node = {a.nodes[k / DIM]};
    a.message[k] = a.rows[node.place() + node.q(a.sweep) + k % DIM * RUN];
  }
}

// Completes q where ranks share it, and replaces the square of this rank's part in (q, D q).
// The blocks come in groups, with one for each component.
BESIDE addIncoming(const Border a) {
  const int c = blockIdx.x % DIM;
  double square[1] = {};
#pragma unroll 1
  for (int i = blockIdx.x / DIM * BESIDE_THREADS + threadIdx.x; i < a.count; i += gridDim.x / DIM * BESIDE_THREADS) {
    const Node node = {__ldg(a.nodes + i)};
    const int first = __ldg(a.starts + i), end = __ldg(a.starts + i + 1);
    double& q = a.rows[node.place() + node.q(a.sweep) + c * RUN];
    const double d = a.rows[node.place()], own = q;
    double sum = 0;
#pragma unroll 1
    for (int t = first; t < end; t++) {
      const int term = __ldg(a.terms + t);
      sum += term < 0 ? own : a.message[term * DIM + c];
    }
    q = sum;
    square[0] += d * ((node.has(COUNTED_BIT) ? sum * sum : 0) - own * own);
  }
  addBlockSums(square, 1, a.control->sums[a.sweep % 3] + QDQ + c);
}
