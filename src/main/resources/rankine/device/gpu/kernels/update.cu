// Interpolation, the point function and the largest rate, in one kernel.
// The host defines pointFunction(), whose INPUTS and OUTPUTS are ordered as PointFunction says:
//   ARRAYS            the fields in memory; the continuous ones come first, then the discontinuous
//   FIELDS, VALUES    components of the continuous fields, and of those whose values are inputs
//   LOCAL_FIELDS, RUN_VALUES, STORED, LONG_FUNCTION
//   PLANES            how many planes of points go together; it divides their number
//   POINT_INPUTS, ZONE_INPUTS, POINT_OUTPUTS, ZONE_OUTPUTS: lists of (array, components, first place)
// The zone goes plane by plane: line tasks contract z and y, then a thread for each point does x.
constexpr int NY = DIM > 1 ? N : 1, NZ = DIM > 2 ? N : 1;
constexpr int MY = DIM > 1 ? M : 1, MZ = DIM > 2 ? M : 1;
constexpr int QY = DIM > 1 ? Q : 1, QZ = DIM > 2 ? Q : 1;

// The work space: the nodal values; then, for each of the PLANES, [y][field][term][x] and the locals' [y][field][x].
// Term 0 is the value, and term b > 0 the derivative along axis b.
constexpr int LOCAL = FIELDS * NODES, PLANE = LOCAL + LOCAL_FIELDS * LOCALS;
constexpr int ROW = (FIELDS * DIM * N + LOCAL_FIELDS * M) | 1, LOCAL_IN_ROW = FIELDS * DIM * N;
static_assert(SCRATCH >= PLANE + PLANES * QY * ROW && QZ % PLANES == 0);

struct Update {
  Range range;
  double* arrays[ARRAYS];
  double* stored;
  unsigned long long *largestRate, *zoneRates;
  double runValues[RUN_VALUES + 1];  // An array may not be empty.
};

// The values along y at one x, with z contracted by row `plane` of a matrix.
template <class A, int LENGTH>
DEVICE void cut(Zone& zone, int at, int plane, double (&line)[LENGTH]) {
  constexpr int SIDE = A::COLUMNS;
  FOR(j, LENGTH) {
    if constexpr (DIM < 3) {
      line[j] = zone[at + j * SIDE];
    } else {
      line[j] = A::lookUp(plane, 0) * zone[at + j * SIDE];
      FOR(k, SIDE - 1) line[j] = fma(A::lookUp(plane, k + 1), zone[at + ((k + 1) * SIDE + j) * SIDE], line[j]);
    }
  }
}

DEVICE void contractPlanes(Zone& zone, int first) {
  constexpr int LINES = FIELDS * N, LOCAL_LINES = LOCAL_FIELDS > 0 ? LOCAL_FIELDS * M : 1;
  double out[QY];
  FOR(round, ROUNDS(PLANES * LINES)) if (const unsigned task = zone.thread() + round * T; task < PLANES * LINES) {
    const int later = PLANES > 1 ? task / LINES : 0, line = task - later * LINES, plane = first + later;
    const int from = line / N * NODES + line % N, to = PLANE + later * QY * ROW + line / N * DIM * N + line % N;
    double values[NY], slopes[NY];
    cut<B>(zone, from, plane, values);
    if constexpr (DIM > 2) cut<G>(zone, from, plane, slopes);
    multiply<Along<B, (DIM > 1)>>(values, out);
    zone.store(to, ROW, out);
    if constexpr (DIM > 1) {
      multiply<Along<G, (DIM > 1)>>(values, out);
      zone.store(to + N, ROW, out);
    }
    if constexpr (DIM > 2) {
      multiply<Along<B, (DIM > 1)>>(slopes, out);
      zone.store(to + 2 * N, ROW, out);
    }
  }
  // The last threads have had the least to do.
  for (int task = T - 1 - zone.thread(); task >= 0 && task < PLANES * LOCAL_FIELDS * M; task += T) {
    const int later = PLANES > 1 ? task / LOCAL_LINES : 0, x = task - later * LOCAL_LINES;
    double values[MY];
    cut<E>(zone, LOCAL + (LOCAL_FIELDS > 1 ? x / M * LOCALS + x % M : x), first + later, values);
    multiply<Along<E, (DIM > 1)>>(values, out);
    zone.store(PLANE + later * QY * ROW + LOCAL_IN_ROW + x, ROW, out);
  }
}

// Constant memory serves a warp one address at a time, so a long line's entries come through the cache instead.
template <class A>
DEVICE double entry(int x, int node) { return Q > 10 ? A::at(x, node) : A::lookUp(x, node); }

// Adds the terms of the nodes from FIRST up to END of a line.
template <class A, int FIRST, int END>
DEVICE double alongX(Zone& zone, int at, int x, double sum) {
  FOR(i, END - FIRST) sum = fma(entry<A>(x, FIRST + i), zone[at + FIRST + i], sum);
  return sum;
}

// Each line along x keeps its first value; then come what the inner nodes add to the straight line, and last that
// line's rise. This saves one operation of N in a point's value, and two in its slope.
DEVICE void toHierarchical(Zone& zone) {
  TASKS(line, FIELDS * NODES / N) {
    double u[N];
    zone.load(line * N, 1, u);
    const double rise = zone[line * N + N - 1] = u[N - 1] - u[0];
    FOR(i, N - 2) zone[line * N + i + 1] = u[i + 1] - fma(NODE_PLACES[i + 1], rise, u[0]);
  }
}

DEVICE double valueAt(Zone& zone, int at, int x) { return alongX<B, 1, N - 1>(zone, at, x, fma(POINT_PLACES[x], zone[at + N - 1], zone[at])); }
DEVICE double slopeAt(Zone& zone, int at, int x) { return alongX<G, 1, N - 1>(zone, at, x, zone[at + N - 1]); }

#define AT_POINT(array, count, c) (zone.in(a.arrays[array], count * POINTS) + point * LANES + c * POINTS * LANES)
#define AT_ZONE(array, count, c) (zone.in(a.arrays[array], count) + c * LANES)
#define READ_POINT(array, count, first) FOR(c, count) in[first + c] = __ldcs(AT_POINT(array, count, c));
#define PREFETCH_POINT(array, count, first) FOR(c, count) prefetch(AT_POINT(array, count, c));
#define READ_ZONE(array, count, first) FOR(c, count) in[first + c] = __ldg(AT_ZONE(array, count, c));
#define WRITE_POINT(array, count, first) FOR(c, count) if (zone.live) __stcs(AT_POINT(array, count, c), out[first + c]);
#define WRITE_ZONE(array, count, first) FOR(c, count) if (out[first + c] > 0) \
  atomicMax((unsigned long long*)AT_ZONE(array, count, c), (unsigned long long)__double_as_longlong(out[first + c]));

// All loads leave before the first is needed. Threads past the end repeat the last item.
DEVICE void gather(Zone& zone, const Update& a) {
  const auto item = [&](int round, int count) { return min(zone.thread() + round * T, count - 1); };
  unsigned rows[ROUNDS(NODES)];
  double locals[LOCAL_FIELDS + 1][ROUNDS(LOCALS)], values[ROUNDS(NODES)][FIELDS];
  FOR(round, ROUNDS(NODES)) rows[round] = __ldcs(zone.in(a.range.nodeRows, NODES) + item(round, NODES) * LANES);
  FOR(f, LOCAL_FIELDS) FOR(round, ROUNDS(LOCALS)) {
    locals[f][round] = __ldg(zone.in(a.arrays[FIELDS / DIM + f], LOCALS) + item(round, LOCALS) * LANES);
  }
  for (int point = zone.thread(); point < POINTS; point += T) { POINT_INPUTS(PREFETCH_POINT) }
  FOR(round, ROUNDS(NODES)) FOR(f, FIELDS) values[round][f] = __ldg(a.arrays[f / DIM] + f % DIM * a.range.stride + rowOf(rows[round]));
  FOR(round, ROUNDS(NODES)) FOR(f, FIELDS) zone[f * NODES + item(round, NODES)] = values[round][f];
  FOR(f, LOCAL_FIELDS) TASKS(i, LOCALS) zone[LOCAL + f * LOCALS + i] = locals[f][round];
}

DEVICE void read(Zone& zone, const Update& a, int point, double* in) {
  POINT_INPUTS(READ_POINT)
  ZONE_INPUTS(READ_ZONE)
}

// Where a thread has one point of a plane and registers to spare, its numbers arrive while the plane is contracted.
constexpr bool EARLY = DIM == 3 && T == PLANES * Q * QY && !LONG_FUNCTION;

KERNEL update(const Update a) {
  Zone zone(a.range);
  gather(zone, a);
  zone.sync();
  toHierarchical(zone);
  double largest = 0;
#pragma unroll 1
  for (int first = 0; first < QZ; first += PLANES) {
    double in[INPUTS];
    if (EARLY) read(zone, a, min(zone.thread(), T - 1) + first * Q * QY, in);
    zone.sync();
    contractPlanes(zone, first);
    zone.sync();
#pragma unroll 1
    for (int task = zone.thread(); task < PLANES * Q * QY; task += T) {
      const int later = PLANES > 1 ? task / (Q * QY) : 0, plane = first + later;
      const int x = task % Q, y = task / Q - later * QY, point = task + first * Q * QY, row = PLANE + task / Q * ROW;
      double out[OUTPUTS];
      if (!EARLY) read(zone, a, point, in);
      FOR(i, RUN_VALUES) in[INPUTS - 1 - RUN_VALUES + i] = a.runValues[i];
      in[INPUTS - 1] = WEIGHTS[x] * (DIM > 1 ? WEIGHTS[y] : 1) * (DIM > 2 ? WEIGHTS[plane] : 1);
      FOR(f, LOCAL_FIELDS) {
        const int at = row + LOCAL_IN_ROW + f * M;
        in[FIELDS * DIM + VALUES + f] = alongX<E, 1, M>(zone, at, x, entry<E>(x, 0) * zone[at]);
      }
      FOR(f, FIELDS) FOR(b, DIM) {
        const int at = row + (f * DIM + b) * N;
        in[f * DIM + b] = b == 0 ? slopeAt(zone, at, x) : valueAt(zone, at, x);
      }
      FOR(f, VALUES) in[FIELDS * DIM + f] = valueAt(zone, row + f * DIM * N, x);
      pointFunction(in, out);
      largest = fmax(largest, out[0]);
      double* stored = zone.in(a.stored, STORED * POINTS) + point * LANES;
      FOR(k, STORED) if (zone.live) __stcs(stored + k * POINTS * LANES, out[1 + k]);
      POINT_OUTPUTS(WRITE_POINT)
      ZONE_OUTPUTS(WRITE_ZONE)
    }
  }
  // Doubles that are not negative order as their bits do.
  if (a.zoneRates) atomicMax(a.zoneRates + zone.number, (unsigned long long)__double_as_longlong(largest));
  FOR(step, 5) largest = fmax(largest, __shfl_xor_sync(~0u, largest, 1 << step));
  const unsigned long long bits = __double_as_longlong(largest);
  if (threadIdx.x % 32 == 0 && bits > __ldcg(a.largestRate)) atomicMax(a.largestRate, bits);
}
