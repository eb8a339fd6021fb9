// force -= Rᵀ Gᵀ D and work = Eᵀ (D : G R velocity + source), in one pass over D.
// The host defines STORED: D's entries and the source, each an array over a zone's points; and
// TERMS, the entries in a row of D. One beyond DIM is tested against the basis's values.
// Component by component, three fields hold what will be differentiated along the last, the first
// and the middle axis.
using L = Lines<B>;
using Local = Lines<E>;
using FirstG = Along<G, (DIM > 1)>;
constexpr int FOR_LAST = 0, FOR_FIRST = L::SIZE, FOR_MIDDLE = 2 * L::SIZE;
static_assert(SCRATCH >= DIM * L::SIZE);

struct Force {
  Range range;
  const double *stored, *velocity;
  double *force, *work;
};

// A thread's lines of one component of the velocity.
using Nodal = double[ROUNDS(L::FIRST)][L::N1];

DEVICE void fetch(Zone& zone, const unsigned* nodeRows, const double* velocity, Nodal& nodal) {
  TASKS(task, L::FIRST) FOR(i, L::N1) nodal[round][i] = __ldg(velocity + rowOf(__ldg(nodeRows + (round * T * L::N1 + i) * LANES)));
}

// Takes a velocity component from the nodes through all axes but the last.
DEVICE void spread(Zone& zone, const Nodal& nodal) {
  TASKS(task, L::FIRST) {
    double out[L::Q1];
    L::enter(zone, 0, task, nodal[round]);
    if constexpr (DIM > 1) {
      multiply<FirstG>(nodal[round], out);
      zone.store(FOR_FIRST + L::first(task), 1, out);
    }
  }
  zone.sync();
  if constexpr (DIM > 2) {
    TASKS(task, L::MIDDLE) {
      const int at = L::middle(task);
      double in[N], out[Q];
      zone.load(FOR_LAST + at, L::ROW, in);
      multiply<B>(in, out);
      zone.store(FOR_LAST + at, L::ROW, out);
      multiply<G>(in, out);
      zone.store(FOR_MIDDLE + at, L::ROW, out);
      zone.load(FOR_FIRST + at, L::ROW, in);
      multiply<B>(in, out);
      zone.store(FOR_FIRST + at, L::ROW, out);
    }
    zone.sync();
  }
}

// The transpose of spread(), subtracted from a component of the force.
DEVICE void collect(Zone& zone, const unsigned* nodeRows, double* force, int component) {
  if constexpr (DIM > 2) {
    TASKS(task, L::MIDDLE) {
      const int at = L::middle(task);
      double in[Q], out[N];
      zone.load(FOR_LAST + at, L::ROW, in);
      multiply<Transposed<B>>(in, out);
      zone.load(FOR_MIDDLE + at, L::ROW, in);
      multiply<Transposed<G>, true>(in, out);
      zone.store(FOR_LAST + at, L::ROW, out);
      zone.load(FOR_FIRST + at, L::ROW, in);
      multiply<Transposed<B>>(in, out);
      zone.store(FOR_FIRST + at, L::ROW, out);
    }
    zone.sync();
  }
  TASKS(task, L::FIRST) {
    double in[L::Q1], out[L::N1];
    L::leave(zone, 0, task, out);
    if constexpr (DIM > 1) {
      zone.load(FOR_FIRST + L::first(task), 1, in);
      multiply<Transposed<FirstG>, true>(in, out);
    }
    FOR(i, L::N1) {
      const unsigned node = __ldg(nodeRows + (round * T * L::N1 + i) * LANES);
      if (zone.live && !isFixed(node, component)) atomicAdd(force + rowOf(node), -out[i]);
    }
  }
  zone.sync();
}

// One entry of D along one line of the last axis, used in both directions.
template <class A>
DEVICE void exchange(Zone& zone, const Force& a, int at, const double (&flux)[Q], double (&power)[Q]) {
  double line[N], gradient[Q];
  if (a.work) {
    zone.load(at, L::PLANE, line);
    multiply<A>(line, gradient);
    FOR(k, Q) power[k] = fma(flux[k], gradient[k], power[k]);
  }
  multiply<Transposed<A>>(flux, line);
  zone.store(at, L::PLANE, line);
}

// The same for the entries of the last axis and of the values, which share their line.
DEVICE void exchangeWithValues(Zone& zone, const Force& a, int at, const double (&flux)[Q], const double (&load)[Q], double (&power)[Q]) {
  double line[N], atPoints[Q];
  if (a.work) {
    zone.load(at, L::PLANE, line);
    multiply<G>(line, atPoints);
    FOR(k, Q) power[k] = fma(flux[k], atPoints[k], power[k]);
    multiply<B>(line, atPoints);
    FOR(k, Q) power[k] = fma(load[k], atPoints[k], power[k]);
  }
  multiply<Transposed<G>>(flux, line);
  multiply<Transposed<B>, true>(load, line);
  zone.store(at, L::PLANE, line);
}

KERNEL force(const Force a) {
  Zone zone(a.range);
  const unsigned* nodeRows = zone.own(a.range.nodeRows, NODES, L::N1);
  const double* stored = zone.own(a.stored, STORED * POINTS);
  const auto entry = [&](int number, int round, int k) { return __ldcs(stored + (number * POINTS + round * T + k * L::LAST) * LANES); };
  double power[ROUNDS(L::LAST)][Q];
  TASKS(task, L::LAST) FOR(k, Q) power[round][k] = STORED > DIM * TERMS ? entry(DIM * TERMS, round, k) : 0;

  // Each component of the velocity is fetched while the one before is collected.
  Nodal nodal;
  if (a.work) fetch(zone, nodeRows, a.velocity, nodal);
#pragma unroll 1
  for (int c = 0; c < DIM; c++, stored += TERMS * POINTS * LANES) {
    // While registers last, D is fetched before the velocity is spread, to hide its latency.
    constexpr bool EARLY = ROUNDS(L::LAST) * DIM * Q <= 24;
    double flux[ROUNDS(L::LAST)][DIM][Q];
    if (EARLY) TASKS(task, L::LAST) FOR(b, DIM) FOR(k, Q) flux[round][b][k] = entry(b, round, k);
    if (a.work) spread(zone, nodal);
    TASKS(task, L::LAST) FOR(b, DIM) {
      if (!EARLY) FOR(k, Q) flux[round][b][k] = entry(b, round, k);
      if (b == DIM - 1 && TERMS > DIM) {
        double load[Q];
        FOR(k, Q) load[k] = entry(DIM, round, k);
        exchangeWithValues(zone, a, FOR_LAST + L::last(task), flux[round][b], load, power[round]);
      } else if (b == DIM - 1) exchange<G>(zone, a, FOR_LAST + L::last(task), flux[round][b], power[round]);
      else exchange<B>(zone, a, (b == 0 ? FOR_FIRST : FOR_MIDDLE) + L::last(task), flux[round][b], power[round]);
    }
    zone.sync();
    if (a.work && c + 1 < DIM) fetch(zone, nodeRows, a.velocity + (c + 1) * a.range.stride, nodal);
    if (a.force) collect(zone, nodeRows, a.force + c * a.range.stride, c);
  }
  if (!a.work) return;

  TASKS(task, Local::LAST) {
    double line[M];
    multiply<Transposed<E>>(power[round], line);
    zone.store(Local::last(task), Local::PLANE, line);
  }
  Local::across<Transposed<E>, 1>(zone);
  double* work = zone.in(a.work, LOCALS);
  TASKS(task, Local::FIRST) {
    double out[Local::N1];
    Local::leave(zone, 0, task, out);
    FOR(i, Local::N1) if (zone.live) work[(task * Local::N1 + i) * LANES] = out[i];
  }
}
