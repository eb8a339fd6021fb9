// What the zone kernels share. The host defines:
//   DIM; N, M, Q      continuous nodes, local nodes and points along an axis
//   B, G, E, C        the matrices of ZoneShape, as types;  WEIGHTS[]
//   LANES             zones interleaved in memory
//   Z, T              zones in a block, and threads for each
//   ABREAST           so many neighbouring threads have one zone, and the next ones the next zone
//   SCRATCH           doubles of work space for each zone
// The work space is in registers if T is 1, else in shared memory; or, if GLOBAL_SCRATCH, in
// global memory, which lets any order run on any card.

constexpr int NODES = N * (DIM > 1 ? N : 1) * (DIM > 2 ? N : 1);
constexpr int LOCALS = M * (DIM > 1 ? M : 1) * (DIM > 2 ? M : 1);
constexpr int POINTS = Q * (DIM > 1 ? Q : 1) * (DIM > 2 ? Q : 1);
constexpr int THREADS = (Z * T + 31) / 32 * 32;
constexpr bool IN_REGISTERS = T == 1 && !GLOBAL_SCRATCH;

#define KERNEL extern "C" __global__ void __launch_bounds__(THREADS, MIN_BLOCKS)
#define ROUNDS(count) (((count) + T - 1) / T)

// Deals tasks to a zone's threads. `round` is a constant, so it can index registers.
#define TASKS(task, count) FOR(round, ROUNDS(count)) if (const int task = zone.thread() + round * T; task < (count))

// The first members of every zone kernel's arguments.
struct Range {
  Index first, end, backwards;
  double* scratch;
  const unsigned* nodeRows;  // A row, under three bits that say which components are held at zero.
  Index stride;
};

DEVICE Index rowOf(unsigned entry) { return entry & ((1u << FIXED_SHIFT) - 1); }
DEVICE bool isFixed(unsigned entry, int component) { return entry >> (FIXED_SHIFT + component) & 1; }

struct Zone {
  int number;
  bool live;  // Threads past the end repeat the last zone, for the barriers, and write nothing.
  double* memory;
  double registers[IN_REGISTERS ? SCRATCH : 1];

  DEVICE explicit Zone(const Range& range) {
    extern __shared__ double shared[];
    __builtin_assume(threadIdx.x < THREADS);
    const int block = range.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    const int wanted = range.first + block * Z + lane();
    live = wanted < range.end;
    number = live ? wanted : range.end - 1;
    memory = (GLOBAL_SCRATCH ? range.scratch + (Index)block * Z * SCRATCH : shared) + opaque(lane());
  }

  // The zone's place in the block.
  static DEVICE unsigned lane() { return threadIdx.x / ABREAST % Z; }

  // Among the zone's threads; those that only fill the last warp get a number beyond all tasks.
  static DEVICE int thread() {
    const int own = threadIdx.x / (ABREAST * Z) * ABREAST + threadIdx.x % ABREAST;
    return THREADS == Z ? 0 : THREADS == Z * T || threadIdx.x < Z * T ? own : 1 << 24;
  }

  DEVICE double& operator[](int i) {
    if constexpr (IN_REGISTERS) return registers[i];
    else return memory[i * Z];
  }

  DEVICE void sync() const {
    if constexpr (T > 1) __syncthreads();
  }

  // This zone's first item in a batched array; the next is LANES further.
  template <class V>
  DEVICE V* in(V* array, int perZone) const {
    return array + ((Index)(number / LANES) * perZone * LANES + number % LANES);
  }

  // The first item of this thread's first task. Constant steps from here cost no instruction.
  template <class V>
  DEVICE V* own(V* array, int perZone, int perTask = 1) const {
    return in(array, perZone) + opaque(thread() * (unsigned)(perTask * LANES));
  }

  template <int SIZE>
  DEVICE void load(int at, int stride, double (&line)[SIZE]) {
    FOR(i, SIZE) line[i] = (*this)[at + i * stride];
  }

  template <int SIZE>
  DEVICE void store(int at, int stride, const double (&line)[SIZE]) {
    FOR(i, SIZE)(*this)[at + i * stride] = line[i];
  }
};

template <class A>
struct Transposed {
  static constexpr int ROWS = A::COLUMNS, COLUMNS = A::ROWS, SIGN = A::SIGN;
  static DEVICE double at(int i, int j) { return A::at(j, i); }
};

// A matrix along an axis that may not exist in this dimension, where it is the number 1.
template <class A, bool EXISTS>
struct Along {
  static constexpr int ROWS = EXISTS ? A::ROWS : 1, COLUMNS = EXISTS ? A::COLUMNS : 1, SIGN = A::SIGN;
  static DEVICE double at(int i, int j) { return EXISTS ? A::at(i, j) : 1; }
};

// out = A in, or out += A in; by the even-odd decomposition from the size at which that pays.
template <class A, bool ADD = false>
DEVICE void multiply(const double (&in)[A::COLUMNS], double (&out)[A::ROWS]) {
  constexpr int ROWS = A::ROWS, COLUMNS = A::COLUMNS, HALF = COLUMNS / 2;
  if constexpr (ROWS * COLUMNS <= 12 || HALF == 0) {
    FOR(i, ROWS) FOR(j, COLUMNS) out[i] = j > 0 || ADD ? fma(A::at(i, j), in[j], out[i]) : A::at(i, 0) * in[0];
  } else {
    double sums[HALF], differences[HALF];
    FOR(j, HALF) {
      sums[j] = in[j] + in[COLUMNS - 1 - j];
      differences[j] = in[j] - in[COLUMNS - 1 - j];
    }
    FOR(i, (ROWS + 1) / 2) {
      double even = 0, odd = 0;
      FOR(j, HALF) {
        const double a = A::at(i, j), b = A::at(i, COLUMNS - 1 - j);
        even = j > 0 ? fma((a + b) / 2, sums[j], even) : (a + b) / 2 * sums[0];
        odd = j > 0 ? fma((a - b) / 2, differences[j], odd) : (a - b) / 2 * differences[0];
      }
      if (COLUMNS % 2 == 1) even = fma(A::at(i, HALF), in[HALF], even);
      const int mirror = ROWS - 1 - i;
      const double low = i < mirror ? even + odd : A::SIGN > 0 ? even : odd;
      const double high = A::SIGN > 0 ? even - odd : odd - even;
      out[i] = ADD ? out[i] + low : low;
      if (i < mirror) out[mirror] = ADD ? out[mirror] + high : high;
    }
  }
}

// The work space of a sum factorisation that goes line by line, in place. The first axis (absent
// in 1D) is contracted on the way in, then the middle one (3D only); the last is done in registers.
template <class A>
struct Lines {
  using First = Along<A, (DIM > 1)>;
  static constexpr int N1 = First::COLUMNS, Q1 = First::ROWS;
  static constexpr int N2 = DIM > 2 ? A::COLUMNS : 1, Q2 = DIM > 2 ? A::ROWS : 1;
  // An odd row length avoids bank conflicts.
  static constexpr int ROW = IN_REGISTERS ? Q1 : Q1 | 1, PLANE = ROW * Q2, SIZE = PLANE * A::COLUMNS;
  static constexpr int FIRST = N2 * A::COLUMNS, MIDDLE = Q1 * A::COLUMNS, LAST = Q1 * Q2;

  // Where line `task` of each kind starts; their strides are 1, ROW and PLANE.
  static DEVICE int first(int task) { return task % N2 * ROW + task / N2 * PLANE; }
  static DEVICE int middle(int task) { return task % Q1 + task / Q1 * PLANE; }
  static DEVICE int last(int task) { return task % Q1 + task / Q1 * ROW; }

  static DEVICE void enter(Zone& zone, int field, int task, const double (&in)[N1]) {
    double out[Q1];
    multiply<First>(in, out);
    zone.store(field * SIZE + first(task), 1, out);
  }

  static DEVICE void leave(Zone& zone, int field, int task, double (&out)[N1]) {
    double in[Q1];
    zone.load(field * SIZE + first(task), 1, in);
    multiply<Transposed<First>>(in, out);
  }

  // Applies a matrix along the middle axis of each field, with a barrier on either side.
  template <class Matrix, int FIELDS>
  static DEVICE void across(Zone& zone) {
    zone.sync();
    if constexpr (DIM > 2) {
      TASKS(task, FIELDS * MIDDLE) {
        double in[Matrix::COLUMNS], out[Matrix::ROWS];
        zone.load(middle(task), ROW, in);
        multiply<Matrix>(in, out);
        zone.store(middle(task), ROW, out);
      }
      zone.sync();
    }
  }

  using Weights = double[ROUNDS(LAST)][A::ROWS];

  // Loaded early, so that they arrive while the nodes are gathered; and only once, hence __ldcs.
  static DEVICE void loadWeights(Zone& zone, const double* all, Weights& weights) {
    const double* mine = zone.own(all, POINTS);
    TASKS(task, LAST) FOR(k, A::ROWS) weights[round][k] = __ldcs(mine + (round * T + k * LAST) * LANES);
  }

  // All of Aᵀ W A between enter() and leave(). products[] gains this thread's part of x · A x.
  template <int FIELDS>
  static DEVICE void weigh(Zone& zone, const Weights& weights, double (&products)[FIELDS]) {
    across<A, FIELDS>(zone);
    TASKS(task, LAST) FOR(field, FIELDS) {
      double in[A::COLUMNS], atPoints[A::ROWS], out[A::COLUMNS];
      zone.load(field * SIZE + last(task), PLANE, in);
      multiply<A>(in, atPoints);
      FOR(k, A::ROWS) atPoints[k] *= weights[round][k];
      multiply<Transposed<A>>(atPoints, out);
      FOR(k, A::COLUMNS) products[field] = fma(in[k], out[k], products[field]);
      zone.store(field * SIZE + last(task), PLANE, out);
    }
    across<Transposed<A>, FIELDS>(zone);
  }
};

// The arguments of y += A x, with a Tally.
struct Sweep {
  Range range;
  const double *x, *data;
  double* y;
  const double* wanted;
  double* sums;

  // The components that are not wanted, in the bits of a node that mean "held at zero".
  DEVICE unsigned unwanted() const {
    unsigned bits = 0;
    FOR(c, DIM) bits |= wanted[c] == 0 ? 1u << (FIXED_SHIFT + c) : 0;
    return bits;
  }

  DEVICE void tally(const Zone& zone, double (&products)[DIM]) const {
    FOR(c, DIM) products[c] = zone.live && wanted[c] != 0 ? products[c] : 0;
    addBlockSums(products, DIM, sums);
  }
};

constexpr unsigned ALL_COMPONENTS = ((1u << DIM) - 1) << FIXED_SHIFT;
