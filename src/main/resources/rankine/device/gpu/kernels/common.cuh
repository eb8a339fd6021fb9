// What all kernels share. Each takes one struct of 8-byte members, which the host fills in order.
typedef long long Index;

#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define FOR(i, count) UNROLL for (int i = 0; i < (count); i++)

// Deals indices to all threads of the grid.
#define EACH(i, count) \
  for (Index i = blockIdx.x * (Index)blockDim.x + threadIdx.x; i < (count); i += gridDim.x * (Index)blockDim.x)

// Division and the square root, to two ulps. The built-in ones branch, which keeps the compiler from
// interleaving long formulas. These refine the hardware's 20-bit estimates in one cubic step. The
// estimates take subnormal numbers for zero, so those are scaled first.
#ifdef __CUDA_ARCH__
DEVICE int exponentOf(double x) { return __double2hiint(x) >> 20 & 0x7ff; }

DEVICE double quotient(double a, double b) {
  const double scale = exponentOf(b) == 0 ? 0x1p54 : 1, scaled = b * scale;
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(scaled));
  const double error = fma(-scaled, estimate, 1.), inverse = fma(estimate, fma(error, error, error), estimate);
  return a * scale * (exponentOf(inverse) == 0x7ff ? estimate : inverse);
}

DEVICE double root(double x) {
  const double scaled = x * (exponentOf(x) == 0 ? 0x1p54 : 1);
  double estimate;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(scaled));
  const double rough = scaled * estimate, error = fma(-rough, estimate, 1.);
  const double refined = fma(rough * error, fma(error, 0.375, 0.5), rough) * (exponentOf(x) == 0 ? 0x1p-27 : 1);
  return exponentOf(scaled) == 0 || __double2hiint(x) == 0x7ff00000 ? x : refined;
}
#else
DEVICE double quotient(double a, double b) { return a / b; }
DEVICE double root(double x) { return sqrt(x); }
#endif

// Adds each of the first `count` values, summed over the block, to totals[]. All threads call it.
template <int SIZE>
DEVICE void addBlockSums(double (&values)[SIZE], int count, double* totals) {
  __shared__ double byWarp[32][SIZE];
  FOR(c, SIZE) {
    FOR(step, 5) values[c] += __shfl_xor_sync(~0u, values[c], 1 << step);
    if (threadIdx.x % 32 == 0) byWarp[threadIdx.x / 32][c] = values[c];
  }
  __syncthreads();
  if (threadIdx.x < count) {
    double sum = 0;
    for (int warp = 0; warp < blockDim.x / 32; warp++) sum += byWarp[warp][threadIdx.x];
    atomicAdd(totals + threadIdx.x, sum);
  }
}
