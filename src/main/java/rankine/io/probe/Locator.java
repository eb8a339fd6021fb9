package rankine.io.probe;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Reduction;
import rankine.device.Device;
import rankine.device.kernel.ProbeKernels;
import rankine.device.kernel.ProbeKernels.CandidateZones;
import rankine.device.kernel.ProbeKernels.Pair;
import rankine.fem.space.Spaces;
import rankine.hydro.Simulation;
import rankine.hydro.State;

/**
 * Finds spots in the present mesh. A spot is first sought in its last zone; on a CPU, then round
 * that zone's nearest corner; and last in all zones that the device finds near it. Of several zones
 * that hold it, the one with the lowest global number counts, so the ranks' borders do not show.
 */
final class Locator {
  private final Communicator comm;
  private final Simulation simulation;
  private final Spaces spaces;

  private final ProbeKernels kernels;
  private final ProbeExecutor executor;
  private final int dimension;
  private final List<ReferenceZone> references;

  private final ZoneRecord record;

  /** A GPU lists the zones near all spots, which costs less than waiting for Newton's method. */
  private final boolean searchesAhead;

  /**
   * The zones at each corner spare a CPU the pass over all zones, which is little beside a step of
   * simplices.
   */
  private final @Nullable Corners corners;

  /** The last list of spots, and the same in the order of x. */
  private List<SamplePoint> lastSpots = List.of();

  private SamplePoint[] byX = {};

  /** What a GPU is asked about those spots, once that no longer changes from step to step. */
  private @Nullable Query standing;

  /** The spots to seek and their places, and the zones to read wherever they are. */
  private record Query(List<SamplePoint> sought, double[][] points, int[] zones) {
    static Query of(List<SamplePoint> sought, List<SamplePoint> kept) {
      double[][] points = new double[sought.size()][];
      for (int k = 0; k < points.length; k++) {
        points[k] = sought.get(k).place;
      }
      IntArrayList zones = new IntArrayList(kept.size());
      for (SamplePoint spot : kept) {
        if (spot.isHere()) {
          zones.add(spot.zone);
        }
      }
      return new Query(sought, points, zones.toArray());
    }
  }

  Locator(
      Simulation simulation, ZoneRecord record, ProbeExecutor executor, boolean hasFixedGauges) {
    comm = simulation.machine().comm();
    this.executor = executor;
    this.simulation = simulation;
    spaces = simulation.spaces();

    dimension = spaces.dimension();
    this.record = record;
    Device device = simulation.machine().device();
    searchesAhead = device.isAsynchronous();
    corners =
        hasFixedGauges && !searchesAhead && !spaces.isSimplicial() ? new Corners(spaces) : null;
    kernels = device.probeKernels(spaces.restriction(), spaces.shape().nodes());
    references = Stream.generate(() -> new ReferenceZone(spaces)).limit(executor.size()).toList();
  }

  /** Makes the next search seek the spots at their places, which may have changed. */
  void forget(List<SamplePoint> spots) {
    for (SamplePoint spot : spots) {
      spot.zone = SamplePoint.NOWHERE;
      spot.isHeld = false;
    }
    lastSpots = List.of();
  }

  /**
   * Does the device's half of a search. Collective.
   *
   * @return the host's half, which may run beside a GPU's next step. It gives the spots that this
   *     rank holds their zones, reference points and unknowns.
   */
  Runnable start(List<SamplePoint> spots) {
    if (!spots.equals(lastSpots)) {
      lastSpots = spots;
      byX = spots.toArray(SamplePoint[]::new);
      Arrays.sort(byX, (one, other) -> Double.compare(one.place[0], other.place[0]));
      standing = null;
    }
    if (!searchesAhead) {
      follow(around(Query.of(List.of(), spots)).get());
      List<SamplePoint> strayed = strayed();
      return () -> choose(strayed, around(Query.of(strayed, List.of())).get());
    }
    Query query = standing == null ? queryAhead() : standing;
    Supplier<CandidateZones> copied = around(query);
    return () -> {
      CandidateZones found = copied.get();
      follow(found);
      choose(query.sought(), found);
    };
  }

  /**
   * A fixed spot's zone is among those near it, and a moving one keeps its zone once it has one.
   */
  private Query queryAhead() {
    List<SamplePoint> sought = new ArrayList<>();
    List<SamplePoint> kept = new ArrayList<>();
    for (SamplePoint spot : byX) {
      (spot.moving && spot.isHeld ? kept : sought).add(spot);
    }
    Query query = Query.of(sought, kept);
    standing = sought.stream().anyMatch(spot -> spot.moving) ? null : query;
    return query;
  }

  /** Asks the device for the zones of a query, with the {@link ZoneRecord} of each. */
  private Supplier<CandidateZones> around(Query query) {
    State state = simulation.readOnlyState();
    return kernels.around(
        query.points(),
        query.zones(),
        List.of(state.position().local(), state.velocity().local()),
        record.arrays());
  }

  /**
   * Reads the spots' last zones. A fixed spot that has left its zone gets the next one, or none.
   */
  private void follow(CandidateZones found) {
    executor.forRanges(
        byX.length,
        (part, from, to) -> {
          for (int k = from; k < to; k++) {
            SamplePoint spot = byX[k];
            if (spot.isHere() && !found.has(spot.zone)) {
              spot.zone = SamplePoint.NOWHERE;
            } else if (spot.isHere()) {
              found.read(spot.zone, spot.unknowns);
              if (!spot.moving && !stays(spot, references.get(part))) {
                stepAcross(spot, found, references.get(part));
              }
            }
          }
        });
  }

  private void stepAcross(SamplePoint spot, CandidateZones found, ReferenceZone reference) {
    int left = spot.zone;
    spot.zone = SamplePoint.NOWHERE;
    if (corners != null) {
      int corner = corners.nearest(left, spot.reference);
      offer(spot, corners.zones(corner), found, reference);
      // On a face, a zone of another corner or another rank may have the better claim.
      if (spot.isHere()
          && spot.faces != 0
          && (corners.nearest(spot.zone, spot.reference) != corner || corners.isShared(corner))) {
        spot.zone = SamplePoint.NOWHERE;
      }
    }
  }

  /**
   * Whether a spot keeps its zone. On a face that it has newly reached, the zone beyond may win.
   */
  private static boolean stays(SamplePoint spot, ReferenceZone reference) {
    int before = spot.faces;
    if (!reference.follow(spot.unknowns, spot.place, spot.reference)) {
      return false;
    }
    spot.faces = reference.faces(spot.reference);
    return (spot.faces & ~before) == 0;
  }

  /**
   * The spots that no rank still holds in their last zones, but for images of those that one does.
   * Collective.
   */
  private List<SamplePoint> strayed() {
    double[] held = new double[byX.length];
    for (int k = 0; k < held.length; k++) {
      held[k] = byX[k].isHere() ? 1 : 0;
    }
    comm.allReduce(held, held.length, Reduction.MAX);
    for (int k = 0; k < held.length; k++) {
      byX[k].isHeld = held[k] > 0;
    }
    return Arrays.stream(byX).filter(spot -> !spot.isHeld && !spot.original.isHeld).toList();
  }

  /** Offers each spot that has no zone those near it. */
  private void choose(List<SamplePoint> sought, CandidateZones found) {
    IntArrayList[] near = new IntArrayList[sought.size()];
    Arrays.setAll(near, _ -> new IntArrayList());
    List<Pair> pairs = new ArrayList<>(found.pairs(point -> !sought.get(point).isHere()));
    pairs.sort(Comparator.comparingLong(pair -> spaces.globalZone(pair.zone())));
    pairs.forEach(pair -> near[pair.point()].add(pair.zone()));
    executor.forRanges(
        near.length,
        (part, from, to) -> {
          for (int k = from; k < to; k++) {
            if (sought.get(k).clings) {
              offerNearest(sought.get(k), near[k], found, references.get(part));
            } else {
              offer(sought.get(k), near[k], found, references.get(part));
            }
          }
        });
  }

  /** The likely zones come first, as a spot that is well inside one needs no other. */
  private void offer(
      SamplePoint spot, IntArrayList zones, CandidateZones found, ReferenceZone reference) {
    double[] unknowns = new double[zones.isEmpty() ? 0 : found.width()];
    IntArrayList unlikely = new IntArrayList();
    for (int zone : zones.toArray()) {
      if (isOpen(spot, zone)) {
        found.read(zone, unknowns);
        if (reference.surrounds(unknowns, spot.place)) {
          enterIfInside(spot, zone, unknowns, reference);
        } else {
          unlikely.add(zone);
        }
      }
    }
    for (int zone : unlikely.toArray()) {
      if (isOpen(spot, zone)) {
        found.read(zone, unknowns);
        enterIfInside(spot, zone, unknowns, reference);
      }
    }
  }

  /** What lies beyond an open face has left the mesh. */
  private boolean isOnOpenFace(int zone, double[] point) {
    return IntStream.range(0, 2 * dimension)
        .filter(face -> Math.abs(point[face / 2] - face % 2) < 1e-9)
        .mapToObj(face -> spaces.mesh().boundaryAttribute(spaces.globalZone(zone), face))
        .map(simulation.settings().problem().boundaries()::get)
        .anyMatch(condition -> condition != null && condition.outside().isPresent());
  }

  private void offerNearest(
      SamplePoint spot, IntArrayList zones, CandidateZones found, ReferenceZone reference) {
    for (int zone : zones.toArray()) {
      double[] unknowns = new double[found.width()];
      double[] point = new double[dimension];
      found.read(zone, unknowns);
      double gap = reference.approach(unknowns, spot.place, point);
      if (gap < (spot.isHere() ? spot.gap : Double.POSITIVE_INFINITY)
          && !isOnOpenFace(zone, point)) {
        spot.zone = zone;
        spot.unknowns = unknowns;
        spot.reference = point;
        spot.gap = gap;
      }
    }
  }

  private void enterIfInside(
      SamplePoint spot, int zone, double[] unknowns, ReferenceZone reference) {
    double[] point = new double[dimension];
    if (reference.find(unknowns, spot.place, point)) {
      spot.zone = zone;
      spot.unknowns = unknowns.clone();
      spot.reference = point;
      spot.faces = reference.faces(point);
    }
  }

  private boolean isOpen(SamplePoint spot, int zone) {
    return !spot.isHere()
        || (spot.faces != 0 && spaces.globalZone(zone) < spaces.globalZone(spot.zone));
  }

  /** After a search, leaves each spot to the rank with the best zone for it. Collective. */
  void settle(List<SamplePoint> spots) {
    if (!spots.isEmpty() && spots.getFirst().clings) {
      leaveToBest(spots, spot -> -spot.gap);
    }
    leaveToBest(spots, spot -> -(double) spaces.globalZone(spot.zone));
  }

  private void leaveToBest(List<SamplePoint> spots, ToDoubleFunction<SamplePoint> merit) {
    double[] best = new double[spots.size()];
    for (int k = 0; k < best.length; k++) {
      best[k] = claim(spots.get(k), merit);
    }
    comm.allReduce(best, best.length, Reduction.MAX);
    for (int k = 0; k < best.length; k++) {
      SamplePoint spot = spots.get(k);
      spot.zone = claim(spot, merit) < best[k] ? SamplePoint.NOWHERE : spot.zone;
      spot.isHeld = best[k] > Double.NEGATIVE_INFINITY;
    }
  }

  private static double claim(SamplePoint spot, ToDoubleFunction<SamplePoint> merit) {
    return spot.isHere() ? merit.applyAsDouble(spot) : Double.NEGATIVE_INFINITY;
  }
}
