// y += Rᵀ S (K ⊗ K ⊗ K) S R x. The host defines K and SCALE_PER_NODE.
using L = Lines<K>;
static_assert(SCRATCH >= DIM * L::SIZE);

KERNEL kronecker(const Sweep a) {
  Zone zone(a.range);
  const unsigned* nodeRows = zone.in(a.range.nodeRows, NODES);
  const double* allScales = zone.in(a.data, SCALE_PER_NODE ? NODES : 1);
  unsigned nodes[ROUNDS(L::FIRST)][L::N1];
  TASKS(task, L::FIRST) FOR(i, L::N1) nodes[round][i] = __ldcs(nodeRows + (task * L::N1 + i) * LANES);
  const unsigned unwanted = a.unwanted();
  if (unwanted == ALL_COMPONENTS) return;

  double scales[ROUNDS(L::FIRST)][L::N1], scaled[ROUNDS(L::FIRST)][DIM][L::N1];
  TASKS(task, L::FIRST) {
    FOR(i, L::N1) {
      scales[round][i] = SCALE_PER_NODE ? __ldcs(allScales + (task * L::N1 + i) * LANES) : __ldg(allScales);
      FOR(c, DIM) scaled[round][c][i] = scales[round][i] * __ldg(a.x + c * a.range.stride + rowOf(nodes[round][i]));
    }
    FOR(c, DIM) L::enter(zone, c, task, scaled[round][c]);
  }
  L::across<K, DIM>(zone);
  TASKS(task, L::LAST) FOR(c, DIM) {
    double in[N], out[N];
    zone.load(c * L::SIZE + L::last(task), L::PLANE, in);
    multiply<K>(in, out);
    zone.store(c * L::SIZE + L::last(task), L::PLANE, out);
  }
  zone.sync();
  double products[DIM] = {};
  TASKS(task, L::FIRST) FOR(c, DIM) FOR(i, L::N1) {
    const double out = zone[c * L::SIZE + L::first(task) + i];
    products[c] = fma(scaled[round][c][i], out, products[c]);
    if (zone.live && !isFixed(nodes[round][i] | unwanted, c)) {
      atomicAdd(a.y + c * a.range.stride + rowOf(nodes[round][i]), scales[round][i] * out);
    }
  }
  a.tally(zone, products);
}
