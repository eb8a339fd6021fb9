// Whole-vector kernels, halo packing and the vector work of conjugate gradients.
// The host defines the places of the scalars, as in CgWorkspace.

DEVICE double2 addScaled(double2 base, double scale, double2 term) {
  return make_double2(fma(scale, term.x, base.x), fma(scale, term.y, base.y));
}

DEVICE double2 times(double2 a, double2 b) { return make_double2(a.x * b.x, a.y * b.y); }

struct Combine {
  double2* result;
  Index pairs, count;
  const double2* terms[MAX_TERMS];
  double weights[MAX_TERMS];
};

extern "C" __global__ void combine(const Combine a) {
  EACH(i, a.pairs) {
    double2 sum = make_double2(0, 0);
    FOR(k, MAX_TERMS) if (k < a.count) sum = addScaled(sum, a.weights[k], a.terms[k][i]);
    a.result[i] = sum;
  }
}

struct Dot {
  const double *left, *right;
  Index components, stride, owned;
  double* total;
};

extern "C" __global__ void dot(const Dot a) {
  double sum[1] = {0};
  for (int c = 0; c < a.components; c++) {
    EACH(i, a.owned) sum[0] = fma(a.left[c * a.stride + i], a.right[c * a.stride + i], sum[0]);
  }
  addBlockSums(sum, 1, a.total);
}

struct Products {
  const double2 *vector, *weights;
  Index pairs, count;
  double* totals;
  const double2* others[MAX_TERMS];
};

extern "C" __global__ void __launch_bounds__(256, 4) weightedProducts(const Products a) {
  double sums[MAX_TERMS] = {};
  _Pragma("unroll 1") EACH(i, a.pairs) {
    const double2 weighted = times(a.vector[i], a.weights[i]);
    FOR(k, MAX_TERMS) if (k < a.count) {
      const double2 other = a.others[k][i];
      sums[k] = fma(weighted.x, other.x, fma(weighted.y, other.y, sums[k]));
    }
  }
  addBlockSums(sums, a.count, a.totals);
}

struct Halo {
  double *vector, *message;
  Index components, stride, count;
  const int *rows, *starts, *terms;
};

extern "C" __global__ void pack(const Halo a) {
  EACH(k, a.count * a.components) a.message[k] = a.vector[k % a.components * a.stride + a.rows[k / a.components]];
}

extern "C" __global__ void sumShared(const Halo a) {
  EACH(k, a.count * a.components) {
    const Index i = k / a.components, c = k % a.components;
    double& value = a.vector[c * a.stride + a.rows[i]];
    double sum = 0;
    for (int t = a.starts[i]; t < a.starts[i + 1]; t++) {
      sum += a.terms[t] < 0 ? value : a.message[a.terms[t] * a.components + c];
    }
    value = sum;
  }
}

struct Project {
  double* vector;
  const double* matrices;
  const int* rows;
  Index components, stride, count;
};

extern "C" __global__ void project(const Project a) {
  EACH(i, a.count) {
    double* row = a.vector + a.rows[i];
    const double* matrix = a.matrices + i * a.components * a.components;
    double before[MAX_COMPONENTS];
    FOR(c, MAX_COMPONENTS) before[c] = c < a.components ? row[c * a.stride] : 0;
    for (int c = 0; c < a.components; c++) {
      double sum = 0;
      FOR(k, MAX_COMPONENTS) if (k < a.components) sum = fma(matrix[c * a.components + k], before[k], sum);
      row[c * a.stride] = sum;
    }
  }
}

struct Pool {
  double* scalars;
  Index count;
};

extern "C" __global__ void pool(const Pool a) {
  if (threadIdx.x > 0) return;
  double sum = 0;
  for (int c = 0; c < a.count; c++) sum += a.scalars[c];
  for (int c = 0; c < a.count; c++) a.scalars[c] = sum;
}

// A thread takes two rows of all components. No kernel depends on a scalar that it also writes.
// x is first stored in the second iteration, and p in the first; many solves have no more.
struct Cg {
  double2 *x, *r, *p, *q;
  const double2* inverseDiagonal;
  double* scalars;
  Index components, pairs, owned, jacobi;
  double tolerance;
  Index iteration, norm, nextNorm, backwards;
  double2* other;
};

DEVICE bool isLeader() { return blockIdx.x == 0 && threadIdx.x == 0; }

// The inverse diagonal where rows count in the norm, and zero for copies of other ranks' rows.
DEVICE double2 normWeights(const Cg& a, Index i) {
  const double2 inverse = a.inverseDiagonal[i];
  return make_double2(2 * i < a.owned ? inverse.x : 0, 2 * i + 1 < a.owned ? inverse.y : 0);
}

DEVICE double addNorm(double sum, double2 r, double2 weights) {
  return fma(r.x * weights.x, r.x, fma(r.y * weights.y, r.y, sum));
}

extern "C" __global__ void cgStart(const Cg a) {
  double sums[MAX_COMPONENTS] = {};
  EACH(i, a.pairs) {
    const double2 weights = normWeights(a, i);
    FOR(c, MAX_COMPONENTS) if (c < a.components) {
      const Index at = c * a.pairs + i;
      const double2 b = a.other[at];
      a.r[at] = b;
      a.q[at] = make_double2(0, 0);
      sums[c] = addNorm(sums[c], b, weights);
    }
  }
  if (isLeader()) FOR(c, MAX_COMPONENTS) a.scalars[CURRENT + c] = 1;
  addBlockSums(sums, a.components, a.scalars + a.norm);
}

extern "C" __global__ void __launch_bounds__(256, 4) cgDirection(const Cg a) {
  __shared__ double alpha[MAX_COMPONENTS], beta[MAX_COMPONENTS];
  __shared__ bool busy[MAX_COMPONENTS];
  const bool first = a.iteration == 0;
  if (const int c = threadIdx.x; c < MAX_COMPONENTS) {
    double* s = a.scalars + c;
    const double norm = s[a.norm], step = s[ALPHA], previous = s[PREVIOUS];
    const double rz = s[a.jacobi ? a.norm : a.norm + RZ_AFTER_NORM];
    // The host may have set the threshold. Whether block 0 has stored it yet makes no difference.
    const double given = s[THRESHOLD];
    const double threshold = first && given == 0 ? a.tolerance * a.tolerance * norm : given;
    const bool active = c < a.components && norm > threshold;
    alpha[c] = step;
    beta[c] = active && !first ? rz / previous : 0;
    busy[c] = active || step != 0 || (c < a.components && a.iteration < 2);
    if (blockIdx.x == 0) {
      if (first) s[THRESHOLD] = threshold;
      s[CURRENT] = active ? rz : 0;
      s[CURVATURE] = s[a.nextNorm] = s[a.nextNorm + RZ_AFTER_NORM] = 0;
      s[ITERATIONS] += active;
    }
  }
  __syncthreads();
  if (!(busy[0] || busy[1] || busy[2] || busy[3])) return;
  EACH(k, a.pairs) {
    const Index i = a.backwards ? a.pairs - 1 - k : k;
    const double2 inverse = a.jacobi ? a.inverseDiagonal[i] : make_double2(1, 1);
    FOR(c, MAX_COMPONENTS) if (busy[c]) {
      const Index at = c * a.pairs + i;
      // x is not needed again in this iteration, so it should not displace the others from L2.
      const double2 zero = make_double2(0, 0), p = first ? zero : a.p[at], source = (a.jacobi ? a.r : a.q)[at];
      if (!first) __stcs(a.x + at, addScaled(a.iteration > 1 ? __ldcs(a.x + at) : zero, alpha[c], p));
      a.p[at] = addScaled(times(source, inverse), beta[c], p);
      if (!a.jacobi) a.q[at] = make_double2(0, 0);
    }
  }
}

extern "C" __global__ void __launch_bounds__(256, 4) cgResidual(const Cg a) {
  __shared__ double alpha[MAX_COMPONENTS];
  if (const int c = threadIdx.x; c < MAX_COMPONENTS) {
    double* s = a.scalars + c;
    const double rz = s[CURRENT], curvature = s[CURVATURE];
    alpha[c] = rz != 0 ? rz / curvature : 0;
    if (blockIdx.x == 0) {
      s[ALPHA] = alpha[c];
      s[PREVIOUS] = rz;
    }
  }
  __syncthreads();
  if (alpha[0] == 0 && alpha[1] == 0 && alpha[2] == 0 && alpha[3] == 0) return;
  double sums[MAX_COMPONENTS] = {};
  EACH(k, a.pairs) {
    const Index i = a.backwards ? a.pairs - 1 - k : k;
    const double2 weights = normWeights(a, i);
    FOR(c, MAX_COMPONENTS) if (alpha[c] != 0) {
      const Index at = c * a.pairs + i;
      const double2 r = addScaled(a.r[at], -alpha[c], a.q[at]);
      a.r[at] = r;
      a.q[at] = make_double2(0, 0);
      sums[c] = addNorm(sums[c], r, weights);
    }
  }
  addBlockSums(sums, a.components, a.scalars + a.nextNorm);
}

extern "C" __global__ void cgFinish(const Cg a) {
  for (int c = 0; c < a.components; c++) {
    const double alpha = a.scalars[ALPHA + c];
    EACH(i, a.pairs) a.other[c * a.pairs + i] = addScaled(a.iteration > 1 ? a.x[c * a.pairs + i] : make_double2(0, 0), alpha, a.p[c * a.pairs + i]);
  }
}
