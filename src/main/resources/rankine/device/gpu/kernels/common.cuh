// What all kernels share. Each takes one struct of 8-byte members, which the host fills in order.
typedef long long Index;

#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define FOR(i, count) UNROLL for (int i = 0; i < (count); i++)

// Hides a number from the compiler. If it knows that an index only fills low bits, it forms each address
// anew, in three instructions, where it could add a constant to one pointer.
DEVICE unsigned opaque(unsigned value) {
#ifdef __CUDA_ARCH__
  asm("mov.u32 %0, %0;" : "+r"(value));
#endif
  return value;
}

DEVICE void prefetch(const double* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// Deals indices to all threads of the grid.
#define EACH(i, count) \
  for (Index i = blockIdx.x * (Index)blockDim.x + threadIdx.x; i < (count); i += gridDim.x * (Index)blockDim.x)

// Division and the square root, to two ulps. The built-in ones branch, which keeps the compiler from
// interleaving long formulas. These refine the hardware's 20-bit estimates in one cubic step. The
// estimates take subnormal numbers for zero, so those are scaled first.
#ifdef __CUDA_ARCH__
// Read as a float, a double's high word keeps its order, and takes one instruction to compare.
DEVICE float highWord(double x) { return __int_as_float(__double2hiint(x)); }
DEVICE bool isTiny(double x) { return fabsf(highWord(x)) < highWord(0x1p-1022); }

DEVICE double quotient(double a, double b) {
  const double scale = __hiloint2double(__double2hiint(isTiny(b) ? 0x1p54 : 1.), 0), scaled = b * scale;
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(scaled));
  const double error = fma(-scaled, estimate, 1.), inverse = fma(estimate, fma(error, error, error), estimate);
  // For zero and infinity the error is no number, and the estimate is exact.
  return a * scale * (isnan(highWord(error)) ? estimate : inverse);
}

// Zero and infinity take the estimates of finite numbers, and then come out exactly.
DEVICE double root(double x) {
  const int high = isTiny(x) ? __double2hiint(fma(x, 0x1p108, 0x1p-1022)) : min(__double2hiint(x), 0x7fefffff);
  double estimate;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(__hiloint2double(high, 0)));
  estimate = __hiloint2double(__double2hiint(estimate) + (isTiny(x) ? 54 << 20 : 0), 0);
  const double rough = x * estimate, error = fma(-rough, estimate, 1.);
  return fma(rough * error, fma(error, 0.375, 0.5), rough);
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
