package rankine.io.internal.probe;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Reduction;
import rankine.device.Device;
import rankine.device.ProbeKernels;
import rankine.device.ProbeKernels.Catch;
import rankine.device.ProbeKernels.Local;
import rankine.device.ProbeKernels.Pair;
import rankine.fem.Spaces;
import rankine.hydro.Simulation;
import rankine.hydro.State;

/**
 * Finds spots in the present mesh. A spot is first sought in its last zone, and then in those that
 * the device finds near it. Of several zones that hold it, the one with the lowest global number
 * counts, so the ranks' borders do not show.
 */
final class Locator {
  private final Communicator comm;
  private final Simulation simulation;
  private final Spaces spaces;
  private final ProbeKernels kernels;
  private final ReferenceZone reference;
  private final int dimension;

  /** Under a remap, the masses and the fractions. */
  private final List<Local> mixture;

  /** A GPU lists the zones near all spots, which costs less than waiting for Newton's method. */
  private final boolean searchesAhead;

  /** The last list of spots, and the same in the order of x, which seldom changes. */
  private List<Spot> lastSpots = List.of();

  private Spot[] byX = {};

  Locator(Communicator comm, Simulation simulation, Device device) {
    this.comm = comm;
    this.simulation = simulation;
    spaces = simulation.spaces();
    dimension = spaces.dimension();
    mixture =
        simulation.composition().stream()
            .flatMap(composition -> Stream.of(composition.massData(), composition.fractionData()))
            .map(data -> new Local(data.array(), data.perZone()))
            .toList();
    searchesAhead = device.isAsynchronous();
    kernels = device.probeKernels(spaces.restriction(), spaces.shape().nodes());
    reference = new ReferenceZone(spaces);
  }

  /**
   * Does the device's half of a search. Collective.
   *
   * @return the host's half, which may run beside a GPU's next step: the spots that this rank holds
   */
  Supplier<List<Evaluator.Find>> start(List<Spot> spots) {
    byX = spots.equals(lastSpots) ? byX : spots.toArray(Spot[]::new);
    lastSpots = spots;
    Arrays.sort(byX, (one, other) -> Double.compare(one.place[0], other.place[0]));
    List<Spot> sought = new ArrayList<>(byX.length);
    for (Spot spot : byX) {
      if (!spot.moving || !spot.isHeld) {
        sought.add(spot);
      }
    }
    List<Spot> open = searchesAhead ? sought : strayed(sought);
    Catch found = around(open, spots);
    return () -> {
      choose(open, found);
      return finds(spots, found);
    };
  }

  /** With a zone's positions and velocities; its mixture, if any; its energies and mass moments. */
  private Catch around(List<Spot> sought, List<Spot> known) {
    double[][] points = new double[sought.size()][];
    for (int k = 0; k < points.length; k++) {
      points[k] = sought.get(k).place;
    }
    IntArrayList zones = new IntArrayList(known.size());
    for (Spot spot : known) {
      if (spot.zone != Spot.NOWHERE) {
        zones.add(spot.zone);
      }
    }
    State state = simulation.readOnlyState();
    List<Local> local = new ArrayList<>(mixture);
    local.add(new Local(state.energy().local().data(), spaces.shape().locals()));
    local.add(new Local(simulation.massMoments().local().data(), spaces.shape().locals()));
    return kernels.around(
        points,
        zones.toArray(),
        List.of(state.position().local(), state.velocity().local()),
        local);
  }

  /** The spots that no rank still holds in their last zones. */
  private List<Spot> strayed(List<Spot> spots) {
    double[] held = follow(spots, around(List.of(), spots));
    comm.allReduce(held, held.length, Reduction.MAX);
    return IntStream.range(0, held.length).filter(k -> held[k] == 0).mapToObj(spots::get).toList();
  }

  /** By spot: 1 if it is still in its last zone; if not, it loses that. */
  private double[] follow(List<Spot> spots, Catch found) {
    double[] held = new double[spots.size()];
    for (int k = 0; k < held.length; k++) {
      Spot spot = spots.get(k);
      if (spot.zone != Spot.NOWHERE && stays(spot, found.unknowns(spot.zone))) {
        held[k] = 1;
      } else {
        spot.zone = Spot.NOWHERE;
      }
    }
    return held;
  }

  /** On a face that it has newly reached, the zone beyond may have the better claim. */
  private boolean stays(Spot spot, double[] unknowns) {
    int before = spot.faces;
    if (!reference.follow(unknowns, spot.place, spot.reference, true)) {
      return false;
    }
    spot.faces = reference.faces(spot.reference);
    return (spot.faces & ~before) == 0;
  }

  private void choose(List<Spot> open, Catch found) {
    double[] held = follow(open, found);
    // The likely zones come first, as a spot that is well inside one needs no other.
    List<Pair> unlikely = new ArrayList<>();
    for (Pair pair :
        found.pairs().stream()
            .filter(each -> held[each.point()] == 0)
            .sorted(Comparator.comparingLong(each -> spaces.globalZone(each.zone())))
            .toList()) {
      Spot spot = open.get(pair.point());
      if (!isOpen(spot, pair.zone())) {
        continue;
      }
      double[] own = found.unknowns(pair.zone());
      if (reference.surrounds(own, spot.place)) {
        offer(spot, pair.zone(), own);
      } else {
        unlikely.add(pair);
      }
    }
    for (Pair pair : unlikely) {
      if (isOpen(open.get(pair.point()), pair.zone())) {
        offer(open.get(pair.point()), pair.zone(), found.unknowns(pair.zone()));
      }
    }
  }

  private boolean isOpen(Spot spot, int zone) {
    return spot.zone == Spot.NOWHERE
        || (spot.faces != 0 && spaces.globalZone(zone) < spaces.globalZone(spot.zone));
  }

  private void offer(Spot spot, int zone, double[] unknowns) {
    double[] point = new double[dimension];
    if (reference.find(unknowns, spot.place, point, !spot.moving)) {
      spot.zone = zone;
      spot.reference = point;
      spot.faces = reference.faces(point);
    }
  }

  private static List<Evaluator.Find> finds(List<Spot> spots, Catch found) {
    List<Evaluator.Find> finds = new ArrayList<>();
    for (int k = 0; k < spots.size(); k++) {
      Spot spot = spots.get(k);
      if (spot.zone != Spot.NOWHERE) {
        finds.add(
            new Evaluator.Find(
                k,
                spot.zone,
                spot.place,
                spot.moving,
                spot.reference.clone(),
                found.unknowns(spot.zone)));
      }
    }
    return finds;
  }

  /** After a search, leaves each spot to the rank with the best zone for it. Collective. */
  void settle(List<Spot> spots) {
    double[] best = new double[spots.size()];
    for (int k = 0; k < best.length; k++) {
      best[k] = claim(spots.get(k));
    }
    comm.allReduce(best, best.length, Reduction.MAX);
    for (int k = 0; k < best.length; k++) {
      Spot spot = spots.get(k);
      spot.zone = claim(spot) < best[k] ? Spot.NOWHERE : spot.zone;
      spot.isHeld = best[k] > Double.NEGATIVE_INFINITY;
    }
  }

  private double claim(Spot spot) {
    return spot.zone == Spot.NOWHERE
        ? Double.NEGATIVE_INFINITY
        : -(double) spaces.globalZone(spot.zone);
  }
}
