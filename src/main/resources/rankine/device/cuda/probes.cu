// The kernels of ProbeKernels. Data of a zone is placed as in Batching.

DEVICE Index placeOf(Index zone, Index perZone, Index item, Index lanes) {
  return (zone / lanes * perZone + item) * lanes + zone % lanes;
}

struct Near {
  const double* position;
  const int* rows;
  Index dimension, stride, zones, nodes, lanes;
  double margin;
  // The points, one after another; then the count of pairs, and room for so many.
  double* list;
  Index points, room;
};

extern "C" __global__ void nearZones(const Near a) {
  double* count = a.list + a.points * a.dimension;
  EACH(zone, a.zones) {
    double low[3], high[3];
    FOR(c, 3) low[c] = 1e308, high[c] = -1e308;
    const int* rows = a.rows + placeOf(zone, a.nodes, 0, a.lanes);
    _Pragma("unroll 9") for (int node = 0; node < a.nodes; node++) {
      const int row = __ldg(rows + node * a.lanes);
      FOR(c, 3) {
        const double x = __ldg(a.position + (c < a.dimension ? c * a.stride : 0) + row);
        low[c] = fmin(low[c], x);
        high[c] = fmax(high[c], x);
      }
    }
    FOR(c, 3) {
      const double margin = a.margin * (high[c] - low[c]);
      low[c] -= margin;
      high[c] += margin;
    }
    for (Index point = 0; point < a.points && a.list[point * a.dimension] <= high[0]; point++) {
      const double* x = a.list + point * a.dimension;
      bool inside = true;
      FOR(c, 3) if (c < a.dimension) inside = inside && x[c] >= low[c] && x[c] <= high[c];
      if (inside) {
        const Index slot = (Index)atomicAdd(count, 1.0);
        if (slot < a.room) count[1 + slot] = (double)point * a.zones + zone;
      }
    }
  }
}

struct Fetch {
  const double* vector;
  // Null for a discontinuous vector.
  const int* rows;
  Index components, stride, perZone, lanes;
  const int* zones;
  Index count, width;
  double* table;
};

extern "C" __global__ void fetchZones(const Fetch a) {
  EACH(k, a.components * a.perZone * a.count) {
    const Index row = k / (a.components * a.perZone), column = k % (a.components * a.perZone);
    const Index place = placeOf(a.zones[row], a.perZone, column % a.perZone, a.lanes);
    a.table[row * a.width + column] = a.vector[column / a.perZone * a.stride + (a.rows ? a.rows[place] : place)];
  }
}
