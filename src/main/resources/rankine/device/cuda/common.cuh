// What all kernels share. Each takes one struct of 8-byte members, which the host fills in order.
typedef long long Index;

#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define FOR(i, count) UNROLL for (int i = 0; i < (count); i++)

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
