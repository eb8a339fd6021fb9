// The kernels of ProbeKernels. Data of a zone is placed as in Batching.

DEVICE Index placeOf(Index zone, Index perZone, Index item, Index lanes) {
  return (zone / lanes * perZone + item) * lanes + zone % lanes;
}

struct Near {
  const double* position;
  const int* rows;
  Index dimension, stride, zones, nodes, lanes;
  double margin;
  // The points, one after another; then a counter of entries, and room for so many.
  double* list;
  // The counter is never cleared: it is ahead by the pairs of earlier searches.
  Index points, earlier, room;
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
    Index first = 0;
    for (Index end = a.points; first < end;) {
      const Index middle = (first + end) / 2;
      if (a.list[middle * a.dimension] < low[0]) first = middle + 1;
      else end = middle;
    }
    for (Index point = first; point < a.points && a.list[point * a.dimension] <= high[0]; point++) {
      const double* x = a.list + point * a.dimension;
      bool inside = true;
      FOR(c, 3) if (c < a.dimension) inside = inside && x[c] >= low[c] && x[c] <= high[c];
      if (inside) {
        const Index slot = (Index)atomicAdd(count, 1.0) - a.earlier;
        if (slot < a.room) count[1 + slot] = (double)point * a.zones + zone;
      }
    }
  }
}

struct Source {
  const double* values;
  // Null for a local array.
  const int* rows;
  Index components, stride, perZone;
};

struct Fetch {
  // The counter, and then the entries.
  const double* list;
  Index earlier, room, zones, lanes;
  double* table;
  Index width;
  // Where the values of these sources begin in an entry.
  Index firstColumn, sourceCount;
  Source sources[6];
};

// A block copies an entry and its zone's unknowns.
extern "C" __global__ void fetchZones(const Fetch a) {
  const Index count = (Index)a.list[0] - a.earlier;
  if (blockIdx.x == 0 && threadIdx.x == 0) a.table[0] = (double)count;
  for (Index entry = blockIdx.x; entry < count && entry < a.room; entry += gridDim.x) {
    const Index zone = (Index)a.list[1 + entry] % a.zones;
    double* out = a.table + 1 + entry * (1 + a.width);
    if (threadIdx.x == 0) *out = a.list[1 + entry];
    out += 1 + a.firstColumn;
    FOR(k, 6) if (k < a.sourceCount) {
      const Source& source = a.sources[k];
      const int perZone = source.perZone, values = source.components * perZone;
      for (int column = threadIdx.x; column < values; column += blockDim.x) {
        const Index place = placeOf(zone, perZone, column % perZone, a.lanes);
        out[column] = source.values[column / perZone * source.stride + (source.rows ? source.rows[place] : place)];
      }
      out += values;
    }
  }
}
