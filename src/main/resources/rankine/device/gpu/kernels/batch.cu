// Batched products of small matrices. A thread keeps a block of C in registers and reads A and B
// through the cache. Each entry is summed in the order of k, as on the CPU.

struct Matrices {
  double *at;
  Index rowStep, columnStep, stride;
};

struct Batch {
  Index m, n, k, count;
  double alpha, beta;
  Matrices a, b, c;
};

// A thread's rows lie `across` apart, so that neighbouring threads touch neighbouring entries.
template <int ROWS, int COLUMNS>
DEVICE void multiplyBlock(const Batch &p) {
  const int m = p.m, n = p.n, k = p.k;
  const int across = (m + ROWS - 1) / ROWS, along = (n + COLUMNS - 1) / COLUMNS;
  const Index thread = (Index)blockIdx.x * blockDim.x + threadIdx.x;
  const Index strip = thread / across, member = strip / along;
  if (member >= p.count) return;
  const int row = thread - strip * across, column = (strip - member * along) * COLUMNS;

  const double *a[ROWS], *b[COLUMNS];
  FOR(i, ROWS)
    a[i] = p.a.at + member * p.a.stride + min(row + i * across, m - 1) * p.a.rowStep;
  FOR(j, COLUMNS)
    b[j] = p.b.at + member * p.b.stride + min(column + j, n - 1) * p.b.columnStep;

  double sum[ROWS][COLUMNS] = {};
#pragma unroll 4
  for (int l = 0; l < k; l++) {
    FOR(j, COLUMNS) {
      const double factor = __ldg(b[j] + l * p.b.rowStep);
      FOR(i, ROWS)
        sum[i][j] = fma(__ldg(a[i] + l * p.a.columnStep), factor, sum[i][j]);
    }
  }

  double *c = p.c.at + member * p.c.stride + row + column * p.c.columnStep;
  FOR(j, COLUMNS) {
    FOR(i, ROWS) {
      if (row + i * across < m && column + j < n) {
        double &entry = c[i * across + j * p.c.columnStep];
        entry = fma(p.alpha, sum[i][j], p.beta == 0 ? 0.0 : p.beta * entry);
      }
    }
  }
}

extern "C" __global__ void batchEntries(const Batch p) { multiplyBlock<1, 1>(p); }
extern "C" __global__ void batchRows(const Batch p) { multiplyBlock<1, TILE>(p); }
extern "C" __global__ void batchTiles(const Batch p) { multiplyBlock<TILE, TILE>(p); }
