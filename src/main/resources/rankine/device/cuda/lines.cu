// y = Σ Rᵀ S (K₁⁻¹ ⊗ K₂⁻¹ ⊗ K₃⁻¹) S R x over lattices of zones, as LinePlan describes it.
// The host defines DEGREE, COMPONENTS, THREADS and TILE_DOUBLES.

struct Move {
  const double* x;
  double *y, *values;
  const double* scales;
  const int *starts, *copies, *fixed;
  Index rows, stride, copyCount;
  const double* wanted;
  double* sums;
};

#define EACH_ROW(row) for (int row = blockIdx.x * THREADS + threadIdx.x; row < a.rows; row += gridDim.x * THREADS)

// Bit c is set if component c is still wanted.
DEVICE unsigned wantedMask(const double* wanted) {
  unsigned mask = 0;
  FOR(c, COMPONENTS) mask |= (wanted[c] != 0) << c;
  return mask;
}

extern "C" __global__ void __launch_bounds__(THREADS) gatherCopies(const Move a) {
  if (wantedMask(a.wanted) == 0) return;
  EACH_ROW(row) {
    double x[COMPONENTS];
    FOR(c, COMPONENTS) x[c] = __ldg(a.x + c * a.stride + row);
    _Pragma("unroll 1") for (int k = __ldg(a.starts + row), end = __ldg(a.starts + row + 1); k < end; k++) {
      const double scale = __ldg(a.scales + k);
      const int copy = __ldg(a.copies + k);
      FOR(c, COMPONENTS) a.values[c * a.copyCount + copy] = scale * x[c];
    }
  }
}

extern "C" __global__ void __launch_bounds__(THREADS) scatterCopies(const Move a) {
  const unsigned wanted = wantedMask(a.wanted);
  if (wanted == 0) return;
  double products[COMPONENTS] = {};
  EACH_ROW(row) {
    const unsigned kept = wanted & ~__ldg(a.fixed + row);
    double x[COMPONENTS], y[COMPONENTS] = {};
    FOR(c, COMPONENTS) x[c] = __ldg(a.x + c * a.stride + row);
    _Pragma("unroll 1") for (int k = __ldg(a.starts + row), end = __ldg(a.starts + row + 1); k < end; k++) {
      const double scale = __ldg(a.scales + k);
      const int copy = __ldg(a.copies + k);
      FOR(c, COMPONENTS) y[c] = fma(scale, __ldg(a.values + c * a.copyCount + copy), y[c]);
    }
    FOR(c, COMPONENTS) if (kept >> c & 1) {
      a.y[c * a.stride + row] = y[c];
      products[c] = fma(x[c], y[c], products[c]);
    }
  }
  addBlockSums(products, COMPONENTS, a.sums);
}

// Neighbouring lines of one lattice.
struct Tile {
  int firstCopy, firstLine, lines, stride, length, firstFactor;
};

struct Solve {
  double* values;
  const double* factors;
  const Tile* tiles;
  Index copyCount, factorCount;
  const double* wanted;
};

DEVICE constexpr int entry(int i, int j) { return i * (i + 1) / 2 + j; }

// line = L⁻ᵀ D⁻¹ L⁻¹ line. The node between two zones stays in a register.
DEVICE void solveLine(double* line, int zones, const double* factors) {
  constexpr int TRIANGLE = (DEGREE + 1) * (DEGREE + 2) / 2;
  constexpr int AHEAD = DEGREE < 3 ? 4 : DEGREE < 5 ? 2 : 1;
  double v[DEGREE + 1], carried = line[0];
  _Pragma("unroll AHEAD") for (int zone = 0; zone < zones; zone++) {
    const double* triangle = factors + zone * TRIANGLE;
    double* nodes = line + zone * DEGREE;
    v[0] = carried;
    FOR(i, DEGREE) v[i + 1] = nodes[i + 1];
    FOR(j, DEGREE) {
      FOR(i, DEGREE + 1) if (i > j) v[i] = fma(__ldg(triangle + entry(i, j)), v[j], v[i]);
      nodes[j] = v[j] * __ldg(triangle + entry(j, j));
    }
    carried = v[DEGREE];
  }
  carried *= __ldg(factors + zones * TRIANGLE - 1);
  line[zones * DEGREE] = carried;
  _Pragma("unroll AHEAD") for (int zone = zones - 1; zone >= 0; zone--) {
    const double* triangle = factors + zone * TRIANGLE;
    double* nodes = line + zone * DEGREE;
    v[DEGREE] = carried;
    FOR(j, DEGREE) v[j] = nodes[j];
    FOR(turn, DEGREE) {
      const int i = DEGREE - turn;
      FOR(j, DEGREE) if (j < i) v[j] = fma(__ldg(triangle + entry(i, j)), v[i], v[j]);
      nodes[i - 1] = v[i - 1];
    }
    carried = v[0];
  }
}

// Calls move(place in the tile, copy) for the thread's nodes. A warp takes consecutive copies: along
// a line on the first axis, and across the lines on the others.
template <typename Mover>
DEVICE void eachNode(const Tile& t, int pitch, Mover move) {
  if (t.stride == 1) {
    const int first = t.firstCopy + t.firstLine * t.length;
    _Pragma("unroll 4") for (int k = threadIdx.x; k < t.lines * t.length; k += THREADS) {
      move(k + k / t.length * (pitch - t.length), first + k);
    }
  } else if (const int step = THREADS / t.lines; threadIdx.x < step * t.lines) {
    const int mine = threadIdx.x % t.lines, line = t.firstLine + mine;
    const int first = t.firstCopy + line % t.stride + line / t.stride * t.stride * t.length;
    _Pragma("unroll 4") for (int node = threadIdx.x / t.lines; node < t.length; node += step) {
      move(mine * pitch + node, first + node * t.stride);
    }
  }
}

// A block solves one component of a tile in shared memory, a thread to a line.
extern "C" __global__ void __launch_bounds__(THREADS) solveLines(const Solve a) {
  __shared__ double tile[TILE_DOUBLES];
  const int c = blockIdx.x % COMPONENTS;
  if (a.wanted[c] == 0) return;
  const Tile t = a.tiles[blockIdx.x / COMPONENTS];
  // An odd pitch keeps the lines in different banks.
  const int pitch = t.length | 1;
  double* values = a.values + c * a.copyCount;
  eachNode(t, pitch, [&](int place, int copy) { tile[place] = values[copy]; });
  __syncthreads();
  if (threadIdx.x < t.lines) {
    solveLine(tile + threadIdx.x * pitch, (t.length - 1) / DEGREE, a.factors + c * a.factorCount + t.firstFactor);
  }
  __syncthreads();
  eachNode(t, pitch, [&](int place, int copy) { values[copy] = tile[place]; });
}
