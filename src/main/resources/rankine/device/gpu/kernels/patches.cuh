// The mass operator on a patch of Z zones, in shared memory. The host defines AXES: so many of the
// leading axes are contracted in one thread's registers, and the others line by line before that.

constexpr int INNER = N * (AXES > 1 ? N : 1) * (AXES > 2 ? N : 1);
constexpr int INNER_POINTS = Q * (AXES > 1 ? Q : 1) * (AXES > 2 ? Q : 1);
constexpr int OUTER_POINTS = POINTS / INNER_POINTS;

// An odd length avoids bank conflicts where half a warp spans several tasks.
constexpr int PITCH = Z < 16 ? INNER | 1 : INNER;
constexpr int ITEMS = PITCH * OUTER_POINTS;

// A slot is item * Z + zone. Its components lie Z apart, from its place in the work space.
constexpr int ITEM = DIM * Z;
static_assert(SCRATCH >= DIM * ITEMS);

DEVICE unsigned placeOf(unsigned slot) { return slot + (DIM - 1) * (slot & ~(Z - 1)); }

// Applies a matrix in place to GROUPS of lines, which begin JUMP items apart. A group has a line for each
// inner item and component, whose entries are STEP items apart. Ends with a barrier.
template <class A, int GROUPS, int STEP, int JUMP>
DEVICE void alongLines(double* work, unsigned thread) {
  constexpr int LINES = INNER * DIM;
#pragma unroll 1
  for (unsigned task = thread; task < GROUPS * LINES; task += T) {
    double* line = work + task * Z + (GROUPS > 1 ? task / LINES * (JUMP - INNER) * ITEM : 0);
    double in[A::COLUMNS], out[A::ROWS];
    FOR(i, A::COLUMNS) in[i] = line[i * STEP * ITEM];
    multiply<A>(in, out);
    FOR(i, A::ROWS) line[i * STEP * ITEM] = out[i];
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
    else spread[k][0] *= __ldcs(weights + k * Z);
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
DEVICE void weighPatch(double* shared, const double* weights, int zones, double* energies) {
  constexpr int OUTER = DIM - AXES;
  const unsigned thread = threadIdx.x % Z < zones ? Zone::thread() : 1 << 24, zone = opaque(threadIdx.x % Z);
  double* work = shared + zone;
  __syncthreads();
  if constexpr (OUTER > 0) alongLines<B, (OUTER > 1 ? N : 1), PITCH, PITCH * Q>(work, thread);
  if constexpr (OUTER > 1) alongLines<B, Q, PITCH * Q, PITCH>(work, thread);
#pragma unroll 2
  for (int round = 0; round < ROUNDS(OUTER_POINTS * DIM); round++) if (const unsigned number = thread + round * T; number < OUTER_POINTS * DIM) {
    const unsigned c = T % DIM == 0 ? thread % DIM : number % DIM, task = T % DIM == 0 ? thread / DIM + round * (T / DIM) : number / DIM;
    double* values = work + task * PITCH * ITEM + c * Z;
    double u[INNER], energy = 0;
    FOR(i, INNER) u[i] = values[i * ITEM];
    weighInRegisters<AXES>(u, weights + zone + task * (INNER_POINTS * Z), energy);
    FOR(i, INNER) values[i * ITEM] = u[i];
    FOR(j, DIM) if (j == c) energies[j] += energy;
  }
  __syncthreads();
  if constexpr (OUTER > 1) alongLines<Transposed<B>, Q, PITCH * Q, PITCH>(work, thread);
  if constexpr (OUTER > 0) alongLines<Transposed<B>, (OUTER > 1 ? N : 1), PITCH, PITCH * Q>(work, thread);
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
