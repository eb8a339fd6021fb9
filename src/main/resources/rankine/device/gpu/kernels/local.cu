// Kernels on the discontinuous field. The host defines ITERATION_LIMIT and NEGLIGIBLE_NORM.
using L = Lines<E>;
static_assert(SCRATCH >= L::SIZE + T);

// A thread holds the unknowns of its lines along the first axis in registers.
#define UNKNOWNS(i) TASKS(task, L::FIRST) FOR(i, L::N1)
using Unknowns = double[ROUNDS(L::FIRST)][L::N1];

// The sum over a zone's first `threads` threads, given to all of them.
DEVICE double zoneSum(Zone& zone, double value, int threads) {
  if constexpr (T == 1) return value;
  if (zone.thread() < T) zone[L::SIZE + zone.thread()] = value;
  zone.sync();
  double sum = 0;
  for (int t = 0; t < (threads < T ? threads : T); t++) sum += zone[L::SIZE + t];
  zone.sync();
  return sum;
}

// q = Eᵀ W E p; returns this thread's part of p · q.
DEVICE double applyMass(Zone& zone, const L::Weights& weights, const Unknowns& p, Unknowns& q) {
  TASKS(task, L::FIRST) L::enter(zone, 0, task, p[round]);
  double product[1] = {};
  L::weigh(zone, weights, product);
  TASKS(task, L::FIRST) L::leave(zone, 0, task, q[round]);
  return product[0];
}

struct Solve {
  Range range;
  const double *weights, *inverseDiagonal;
  double* b;
  double tolerance;
};

// Conjugate gradients in each zone from diag⁻¹ b, until all zones of the block have converged.
KERNEL solveLocal(const Solve a) {
  Zone zone(a.range);
  L::Weights weights;
  L::loadWeights(zone, a.weights, weights);
  double* b = zone.in(a.b, LOCALS);
  const double* inverseDiagonal = zone.in(a.inverseDiagonal, LOCALS);
  Unknowns x, r, p, q, inverse;
  double part = 0;
  UNKNOWNS(i) {
    r[round][i] = b[(task * L::N1 + i) * LANES];
    inverse[round][i] = inverseDiagonal[(task * L::N1 + i) * LANES];
    p[round][i] = r[round][i] * inverse[round][i];
    x[round][i] = 0;
    part += r[round][i] * p[round][i];
  }
  const double threshold = a.tolerance * a.tolerance * zoneSum(zone, part, L::FIRST) + NEGLIGIBLE_NORM;
  double previous = 0;
  bool active = true;
  for (int iteration = 0; iteration <= ITERATION_LIMIT; iteration++) {
    const double product = applyMass(zone, weights, p, q);
    double alpha = 1;
    if (iteration > 0) {
      const double curvature = zoneSum(zone, product, L::LAST);
      alpha = active ? previous / curvature : 0;
    }
    part = 0;
    UNKNOWNS(i) {
      x[round][i] += alpha * p[round][i];
      r[round][i] -= alpha * q[round][i];
      part += r[round][i] * r[round][i] * inverse[round][i];
    }
    const double current = zoneSum(zone, part, L::FIRST);
    active = current > threshold;
    if (!__syncthreads_or(active)) break;
    const double beta = active && iteration > 0 ? current / previous : 0;
    UNKNOWNS(i) p[round][i] = r[round][i] * inverse[round][i] + beta * p[round][i];
    previous = current;
  }
  UNKNOWNS(i) if (zone.live) b[(task * L::N1 + i) * LANES] = x[round][i];
}

struct Norm {
  Range range;
  const double* field;
  double* total;
};

// Adds the squares of (C ⊗ C ⊗ C) field to the total.
KERNEL reportedNorm(const Norm a) {
  using R = Lines<C>;
  Zone zone(a.range);
  const double* field = zone.in(a.field, LOCALS);
  TASKS(task, R::FIRST) {
    double in[R::N1];
    FOR(i, R::N1) in[i] = field[(task * R::N1 + i) * LANES];
    R::enter(zone, 0, task, in);
  }
  R::across<C, 1>(zone);
  double sum[1] = {};
  TASKS(task, R::LAST) {
    double in[M], out[M];
    zone.load(R::last(task), R::PLANE, in);
    multiply<C>(in, out);
    FOR(k, M) if (zone.live) sum[0] = fma(out[k], out[k], sum[0]);
  }
  addBlockSums(sum, 1, a.total);
}
