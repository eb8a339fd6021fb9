// Yardsticks for `rankine spmv` and `rankine dslash` on a GPU: a bare cuSPARSE product of the same
// stencil, timed the same way, and the bandwidth of a copy. Usage: bare-cusparse 7|27 ROWS
#include <cuda_runtime.h>
#include <cusparse.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                            \
  if (const int status = (call)) {                             \
    fprintf(stderr, "%s failed with %d\n", #call, status);     \
    exit(1);                                                   \
  }

template <class T>
T* upload(const std::vector<T>& values) {
  T* copy;
  CHECK(cudaMalloc(&copy, values.size() * sizeof(T)));
  CHECK(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return copy;
}

template <class Job>
double medianSeconds(Job job) {
  const int warmup = 10, repetitions = 50;
  std::vector<double> seconds;
  for (int i = 0; i < warmup + repetitions; i++) {
    const auto start = std::chrono::steady_clock::now();
    job();
    CHECK(cudaDeviceSynchronize());
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    if (i >= warmup) seconds.push_back(took.count());
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[repetitions / 2];
}

int main(int argc, char** argv) {
  const int points = argc == 3 ? atoi(argv[1]) : 0;
  const long rows = argc == 3 ? atol(argv[2]) : 0, n = lround(cbrt(rows));
  if ((points != 7 && points != 27) || rows < 1 || rows * points >= 1L << 31) {
    fprintf(stderr, "usage: bare-cusparse 7|27 ROWS, with fewer than 2^31 nonzeros\n");
    return 2;
  }
  std::vector<int> starts{0}, indices;
  std::vector<double> values, input(rows);
  indices.reserve(rows * points);
  values.reserve(rows * points);
  for (long row = 0; row < rows; row++) {
    const long x = row % n, y = row / n % n;
    for (int point = 0; point < 27; point++) {
      const int dx = point % 3 - 1, dy = point / 3 % 3 - 1, dz = point / 9 - 1;
      const long column = row + dx + n * (dy + n * dz);
      if (points == 7 && dx * dx + dy * dy + dz * dz > 1) continue;
      if (x + dx < 0 || x + dx >= n || y + dy < 0 || y + dy >= n || column < 0 || column >= rows) continue;
      indices.push_back(column);
      values.push_back(column == row ? points - 1 : -1);
    }
    starts.push_back(indices.size());
    input[row] = 2 * drand48() - 1;
  }

  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  const double one = 1, zero = 0;
  size_t bytes;
  void* work;
  CHECK(cusparseCreate(&handle));
  CHECK(cusparseCreateCsr(&a, rows, rows, values.size(), upload(starts), upload(indices), upload(values),
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  CHECK(cusparseCreateDnVec(&x, rows, upload(input), CUDA_R_64F));
  CHECK(cusparseCreateDnVec(&y, rows, upload(input), CUDA_R_64F));
#define PRODUCT handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT
  CHECK(cusparseSpMV_bufferSize(PRODUCT, &bytes));
  CHECK(cudaMalloc(&work, bytes));
#if CUDART_VERSION >= 12040
  CHECK(cusparseSpMV_preprocess(PRODUCT, work));
#endif
  const double product = medianSeconds([&] { CHECK(cusparseSpMV(PRODUCT, work)); });

  const size_t copied = 1L << 30;
  char* buffer;
  CHECK(cudaMalloc(&buffer, 2 * copied));
  const double seconds =
      medianSeconds([&] { CHECK(cudaMemcpyAsync(buffer + copied, buffer, copied, cudaMemcpyDeviceToDevice)); });
  printf("{\"gflops\": %.2f, \"copy_gbytes_per_second\": %.0f}\n", 2e-9 * values.size() / product, 2e-9 * copied / seconds);
}
