// What full assembly needs beside dense and sparse products; see AssemblyKernels.
// The host defines pointFunction(), with its numbers of INPUTS and OUTPUTS.
struct Strips {
  double* at;
  Index stride;
};

DEVICE unsigned threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }

struct Gather {
  const int* places;
  Index count, strips;
  Strips source, target;
};

extern "C" __global__ void gather(const Gather a) {
  const unsigned i = threadNumber();
  if (i >= a.count) return;
  const int place = a.places[i];
  for (int k = 0; k < a.strips; k++) {
    a.target.at[k * a.target.stride + i] = place < 0 ? 0 : __ldg(a.source.at + k * a.source.stride + place);
  }
}

struct Points {
  Index count, stride;
  const double* inputs;
  double* outputs;
  unsigned long long* largestRate;
};

extern "C" __global__ void evaluate(const Points a) {
  const unsigned point = threadNumber();
  double largest = 0;
  if (point < a.count) {
    double in[INPUTS], out[OUTPUTS];
    FOR(k, INPUTS) in[k] = __ldg(a.inputs + k * a.stride + point);
    pointFunction(in, out);
    FOR(k, OUTPUTS) a.outputs[k * a.stride + point] = out[k];
    largest = fmax(largest, out[0]);
  }
  FOR(step, 5) largest = fmax(largest, __shfl_xor_sync(~0u, largest, 1 << step));
  // Doubles that are not negative order as their bits do.
  const unsigned long long bits = __double_as_longlong(largest);
  if (threadIdx.x % 32 == 0 && bits > __ldcg(a.largestRate)) atomicMax(a.largestRate, bits);
}

struct Runs {
  Index count, length, step;
  Strips source, target;
};

extern "C" __global__ void largestOfRuns(const Runs a) {
  const unsigned run = threadNumber();
  if (run >= a.count) return;
  double largest = 0;
  for (int i = 0; i < a.length; i++) largest = fmax(largest, __ldg(a.source.at + run * a.length + i));
  a.target.at[run * a.step] = largest;
}

struct Spread {
  Index count, points, functions, terms;
  const double* table;
  Strips coefficients;
  double* target;
};

// A thread takes all terms of one zone, function and point.
extern "C" __global__ void spread(const Spread a) {
  const unsigned i = threadNumber(), points = a.points, functions = a.functions;
  if (i >= a.count) return;
  const unsigned row = i / points, point = i % points;
  const double basis = __ldg(a.table + row % functions * points + point);
  const double* from = a.coefficients.at + (Index)(row / functions) * points + point;
  double* to = a.target + row * a.terms * points + point;
  for (int term = 0; term < a.terms; term++) to[term * a.points] = basis * __ldg(from + term * a.coefficients.stride);
}
