// From the results of zone passes to rows, and to one scalar.

struct Sums {
  const int *starts, *places, *held;
  const double* terms;
  Index fieldStride, rows, components, stride;
  double* result;
  const double* x;  // If given, x · result is added to the products.
  double* products;
};

extern "C" __global__ void sumRows(const Sums a) {
  double products[MAX_COMPONENTS] = {};
  EACH(row, a.rows) {
    const int held = a.held ? a.held[row] : 0;
    double sums[MAX_COMPONENTS] = {};
    for (int k = a.starts[row]; k < a.starts[row + 1]; k++) {
      const double* term = a.terms + a.places[k];
      FOR(c, MAX_COMPONENTS) if (c < a.components) sums[c] += term[c * a.fieldStride];
    }
    FOR(c, MAX_COMPONENTS) if (c < a.components) {
      const double sum = held >> c & 1 ? 0 : sums[c];
      a.result[c * a.stride + row] = sum;
      if (a.x) products[c] = fma(a.x[c * a.stride + row], sum, products[c]);
    }
  }
  if (a.x) addBlockSums(products, a.components, a.products);
}

struct Entries {
  double* data;
  Index count;
  unsigned long long* largest;
};

extern "C" __global__ void invert(const Entries a) {
  EACH(i, a.count) a.data[i] = 1 / a.data[i];
}

extern "C" __global__ void largest(const Entries a) {
  double most = 0;
  EACH(i, a.count) most = fmax(most, a.data[i]);
  FOR(step, 5) most = fmax(most, __shfl_xor_sync(~0u, most, 1 << step));
  // Doubles that are not negative order as their bits do.
  if (threadIdx.x % 32 == 0) atomicMax(a.largest, (unsigned long long)__double_as_longlong(most));
}
