// y += Rᵀ Bᵀ W B R x, for all components in one sweep.
using L = Lines<B>;
static_assert(SCRATCH >= DIM * L::SIZE);

KERNEL mass(const Sweep a) {
  Zone zone(a.range);
  const unsigned* nodeRows = zone.in(a.range.nodeRows, NODES);
  unsigned nodes[ROUNDS(L::FIRST)][L::N1];
  TASKS(task, L::FIRST) FOR(i, L::N1) nodes[round][i] = __ldcs(nodeRows + (task * L::N1 + i) * LANES);
  const unsigned unwanted = a.unwanted();
  if (unwanted == ALL_COMPONENTS) return;
  L::Weights weights;
  L::loadWeights(zone, a.data, weights);

  TASKS(task, L::FIRST) {
    double in[DIM][L::N1];
    FOR(c, DIM) FOR(i, L::N1) in[c][i] = __ldg(a.x + c * a.range.stride + rowOf(nodes[round][i]));
    FOR(c, DIM) L::enter(zone, c, task, in[c]);
  }
  double products[DIM] = {};
  L::weigh(zone, weights, products);
  TASKS(task, L::FIRST) FOR(c, DIM) {
    double out[L::N1];
    L::leave(zone, c, task, out);
    FOR(i, L::N1) if (zone.live && !isFixed(nodes[round][i] | unwanted, c)) {
      atomicAdd(a.y + c * a.range.stride + rowOf(nodes[round][i]), out[i]);
    }
  }
  a.tally(zone, products);
}
