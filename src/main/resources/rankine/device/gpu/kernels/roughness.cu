// The jumps of the velocity's divergence between zones of any shape; see RoughnessKernels.
// The host defines DIM, NODES, WIDTH and VOLUME of the NodeSlopes, and the LANES of batched arrays.
constexpr double LEAST_NORMAL = 2.2250738585072014e-308;

DEVICE unsigned threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }

struct Differentiate {
  Index count, stride;
  const int *nodeRows, *others;
  const double *factors, *position, *velocity;
  double *divergences, *volumes;
};

// A thread for each node of each zone. Its neighbours read the same rows, so the cache serves most.
extern "C" __global__ void differentiate(const Differentiate a) {
  const unsigned place = threadNumber();
  if (place >= a.count) return;
  const unsigned node = place / LANES % NODES;
  const int* rows = a.nodeRows + (place - node * LANES);
  // The axes beyond DIM stand still, and have length 1.
  double j[3][3] = {}, g[3][3] = {};
  FOR(b, 3) j[b][b] = b < DIM ? 0 : 1;
  FOR(b, DIM) {
#pragma unroll 5
    for (int k = 0; k < WIDTH; k++) {
      const int entry = (node * DIM + b) * WIDTH + k;
      const Index row = __ldg(rows + __ldg(a.others + entry) * LANES);
      const double factor = __ldg(a.factors + entry);
      FOR(c, DIM) {
        j[c][b] = fma(factor, __ldg(a.position + c * a.stride + row), j[c][b]);
        g[c][b] = fma(factor, __ldg(a.velocity + c * a.stride + row), g[c][b]);
      }
    }
  }
  double determinant = 0, growth = 0;
  FOR(c, DIM) FOR(b, DIM) {
    const double cofactor = j[(c + 1) % 3][(b + 1) % 3] * j[(c + 2) % 3][(b + 2) % 3] - j[(c + 1) % 3][(b + 2) % 3] * j[(c + 2) % 3][(b + 1) % 3];
    if (c == 0) determinant = fma(cofactor, j[0][b], determinant);
    growth = fma(cofactor, g[c][b], growth);
  }
  a.divergences[place] = fabs(determinant) < LEAST_NORMAL ? 0 : growth / determinant;
  a.volumes[place] = fabs(determinant);
}

struct Average {
  Index rows;
  const int *starts, *places;
  const double *shares, *divergences;
  double* means;
};

extern "C" __global__ void average(const Average a) {
  const unsigned row = threadNumber();
  if (row >= a.rows) return;
  double sum = 0;
  for (int k = a.starts[row], end = a.starts[row + 1]; k < end; k++) sum += __ldg(a.divergences + a.places[k]);
  a.means[row] = sum * a.shares[row];
}

struct Compare {
  Index zones;
  const int* nodeRows;
  const double *divergences, *volumes, *means;
  double* result;
};

extern "C" __global__ void compare(const Compare a) {
  const unsigned zone = threadNumber();
  if (zone >= a.zones) return;
  const Index batch = zone / LANES, lane = zone % LANES;
  double jump = 0, largest = 0, volume = 0;
#pragma unroll 9
  for (int node = 0; node < NODES; node++) {
    const Index place = (batch * NODES + node) * LANES + lane;
    const double own = __ldg(a.divergences + place);
    jump = fmax(jump, fabs(own - __ldg(a.means + __ldg(a.nodeRows + place))));
    largest = fmax(largest, fabs(own));
    volume += __ldg(a.volumes + place);
  }
  const double inverse = NODES / VOLUME / fmax(volume, LEAST_NORMAL * NODES * 8);
  double* result = a.result + batch * 3 * LANES + lane;
  result[0] = jump;
  result[LANES] = largest;
  result[2 * LANES] = DIM == 1 ? inverse : DIM == 2 ? sqrt(inverse) : cbrt(inverse);
}
