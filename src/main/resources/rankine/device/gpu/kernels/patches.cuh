// The mass operator on a patch of Z zones, in shared memory. The host defines AXES: so many of the
// leading axes are contracted in one thread's registers, and the others line by line before that.

constexpr int INNER = N * (AXES > 1 ? N : 1) * (AXES > 2 ? N : 1);
constexpr int INNER_POINTS = Q * (AXES > 1 ? Q : 1) * (AXES > 2 ? Q : 1);
constexpr int OUTER_POINTS = POINTS / INNER_POINTS;

// An odd length avoids bank conflicts where half a warp spans several tasks.
constexpr int PITCH = Z < 16 ? INNER | 1 : INNER;
constexpr int ITEMS = PITCH * OUTER_POINTS;

// A slot is item * Z + zone. Each component has them all.
constexpr int SLOTS = ITEMS * Z;
static_assert(SCRATCH >= DIM * ITEMS);

// Deals tasks to the threads of the first `zones` zones.
#define PATCH_TASKS(task, count) \
  _Pragma("unroll 1") for (int task = threadIdx.x % Z < zones ? Zone::thread() : (count); task < (count); task += T)

// Applies a matrix in place to LINES lines, whose entries are STEP items apart. Ends with a barrier.
template <class A, int LINES, int STEP, int JUMP>
DEVICE void alongLines(double* work, int zones) {
  PATCH_TASKS(number, LINES * DIM) {
    const unsigned c = (unsigned)number / LINES, task = (unsigned)number % LINES;
    double* line = work + c * SLOTS + (task % INNER + task / INNER * JUMP) * Z + threadIdx.x % Z;
    double in[A::COLUMNS], out[A::ROWS];
    FOR(i, A::COLUMNS) in[i] = line[i * STEP * Z];
    multiply<A>(in, out);
    FOR(i, A::ROWS) line[i * STEP * Z] = out[i];
  }
  __syncthreads();
}

// u = Bᵀ W B u along the first LEFT axes; `energy` gains u · Bᵀ W B u.
template <int LEFT, int COUNT>
DEVICE void weighInRegisters(double (&u)[COUNT], const double* weights, double& energy) {
  constexpr int LINES = COUNT / N, POINTS_BELOW = (LEFT > 1 ? Q : 1) * (LEFT > 2 ? Q : 1);
  double spread[Q][LINES], nodal[N], atPoints[Q];
  FOR(line, LINES) {
    FOR(i, N) nodal[i] = u[i * LINES + line];
    multiply<B>(nodal, atPoints);
    FOR(k, Q) spread[k][line] = atPoints[k];
  }
  FOR(k, Q) {
    if constexpr (LEFT > 1) weighInRegisters<LEFT - 1>(spread[k], weights + k * POINTS_BELOW * Z, energy);
    else spread[k][0] *= __ldg(weights + k * Z);
  }
  FOR(line, LINES) {
    FOR(k, Q) atPoints[k] = spread[k][line];
    multiply<Transposed<B>>(atPoints, nodal);
    FOR(i, N) {
      if constexpr (LEFT == 1) energy = fma(u[i], nodal[i], energy);
      u[i * LINES + line] = nodal[i];
    }
  }
}

// Replaces each zone's nodal values u by Bᵀ W B u, with a barrier on either side.
DEVICE void weighPatch(double* work, const double* weights, int zones, double* energies) {
  constexpr int OUTER = DIM - AXES;
  __syncthreads();
  if constexpr (OUTER > 0) alongLines<B, INNER * (OUTER > 1 ? N : 1), PITCH, PITCH * Q>(work, zones);
  if constexpr (OUTER > 1) alongLines<B, INNER * Q, PITCH * Q, PITCH>(work, zones);
  PATCH_TASKS(number, OUTER_POINTS * DIM) {
    const int c = (unsigned)number / OUTER_POINTS, task = (unsigned)number % OUTER_POINTS, zone = threadIdx.x % Z;
    double* values = work + c * SLOTS + task * PITCH * Z + zone;
    double u[INNER], energy = 0;
    FOR(i, INNER) u[i] = values[i * Z];
    weighInRegisters<AXES>(u, weights + task * INNER_POINTS * Z + zone, energy);
    FOR(i, INNER) values[i * Z] = u[i];
    FOR(j, DIM) if (j == c) energies[j] += energy;
  }
  __syncthreads();
  if constexpr (OUTER > 1) alongLines<Transposed<B>, INNER * Q, PITCH * Q, PITCH>(work, zones);
  if constexpr (OUTER > 0) alongLines<Transposed<B>, INNER * (OUTER > 1 ? N : 1), PITCH, PITCH * Q>(work, zones);
}

struct CopyWeights {
  const double* from;
  double* to;
  const int* zones;  // By patch and place in it; negative for none.
  Index count;
};

extern "C" __global__ void copyWeights(const CopyWeights a) {
  EACH(i, a.count) {
    const int zone = a.zones[i / (POINTS * Z) * Z + i % Z];
    if (zone >= 0) a.to[i] = a.from[((Index)(zone / LANES) * POINTS + i / Z % POINTS) * LANES + zone % LANES];
  }
}
