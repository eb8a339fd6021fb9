// What the printed kernel of a zone pass stands on. A block takes Z zones at a time, with T threads
// for each. Neighbouring threads have neighbouring zones, so they meet neighbouring doubles.

struct Source {
  const int* places;
  double* data;
  Index fieldStride;
};

struct Array {
  double* data;
  Index perZone;
};

// Where a zone's first item lies in a batched array.
DEVICE Index firstItem(Index zone, Index perZone) { return zone / LANES * perZone * LANES + zone % LANES; }

// A thread's trips of a nest. With a lead, other threads take the first ones.
#define TRIPS(trip, count, lead) _Pragma("unroll 1") for (unsigned trip = (thread + T - lead) % T; trip < count; trip += T)

template <int PLACES, int FIELDS, int LEAD>
DEVICE void gather(const Source& source, Index zone, unsigned thread, double* target) {
  const int* places = source.places + firstItem(zone, PLACES);
  TRIPS(item, PLACES, LEAD) {
    const double* from = source.data + __ldg(places + item * LANES);
    FOR(f, FIELDS) target[(f * PLACES + item) * Z] = from[f * source.fieldStride];
  }
}

template <int PLACES, int FIELDS>
DEVICE void scatter(const Source& target, Index zone, unsigned thread, const double* source) {
  const int* places = target.places + firstItem(zone, PLACES);
  TRIPS(item, PLACES * FIELDS, 0) target.data[__ldg(places + item % PLACES * LANES) + item / PLACES * target.fieldStride] = source[item * Z];
}
