package rankine.io.internal.probe;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Reduction;
import rankine.device.Device;
import rankine.device.ProbeKernels;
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

  /** A GPU lists the zones near all spots, which costs less than waiting for Newton's method. */
  private final boolean searchesAhead;

  /**
   * The host's half of a search, which may run beside a GPU's next step.
   *
   * @param zones all that may hold one of the spots, ascending
   * @param finds those of the spots that this rank holds; to be asked once
   */
  record Search(int[] zones, Supplier<List<Evaluator.Find>> finds) {}

  Locator(Communicator comm, Simulation simulation, Device device) {
    this.comm = comm;
    this.simulation = simulation;
    spaces = simulation.spaces();
    dimension = spaces.dimension();
    searchesAhead = device.isAsynchronous();
    kernels =
        device.probeKernels(spaces.restriction(), spaces.shape().nodes(), spaces.shape().locals());
    reference = new ReferenceZone(spaces);
  }

  /** Does the device's half. Collective. */
  Search start(List<Spot> spots) {
    List<Spot> sought = spots.stream().filter(spot -> !spot.moving || !spot.isHeld).toList();
    List<Spot> open = new ArrayList<>(searchesAhead ? sought : strayed(sought));
    open.sort(Comparator.comparingDouble(spot -> spot.place[0]));
    List<Pair> pairs =
        open.isEmpty()
            ? List.of()
            : kernels.near(
                simulation.readOnlyState().position().local(),
                open.stream().map(spot -> spot.place).toArray(double[][]::new));
    int[] zones = zones(spots, pairs);
    IntFunction<double[]> unknowns = fetch(zones);
    return new Search(
        zones,
        () -> {
          choose(open, pairs, unknowns);
          return finds(spots, unknowns);
        });
  }

  private static int[] zones(List<Spot> spots, List<Pair> pairs) {
    BitSet zones = new BitSet();
    for (Spot spot : spots) {
      if (spot.zone != Spot.NOWHERE) {
        zones.set(spot.zone);
      }
    }
    for (Pair pair : pairs) {
      zones.set(pair.zone());
    }
    return zones.stream().toArray();
  }

  /** Positions, velocities, energies and mass moments. */
  private IntFunction<double[]> fetch(int[] zones) {
    State state = simulation.readOnlyState();
    return kernels.fetch(
        zones,
        List.of(state.position().local(), state.velocity().local()),
        List.of(state.energy().local(), simulation.massMoments().local()));
  }

  /** The spots that no rank still holds in their last zones. */
  private List<Spot> strayed(List<Spot> spots) {
    double[] held = follow(spots, fetch(zones(spots, List.of())));
    comm.allReduce(held, held.length, Reduction.MAX);
    return IntStream.range(0, held.length).filter(k -> held[k] == 0).mapToObj(spots::get).toList();
  }

  /** By spot: 1 if it is still in its last zone; if not, it loses that. */
  private double[] follow(List<Spot> spots, IntFunction<double[]> unknowns) {
    double[] held = new double[spots.size()];
    for (int k = 0; k < held.length; k++) {
      Spot spot = spots.get(k);
      if (spot.zone != Spot.NOWHERE && stays(spot, unknowns.apply(spot.zone))) {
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

  private void choose(List<Spot> open, List<Pair> pairs, IntFunction<double[]> unknowns) {
    double[] held = follow(open, unknowns);
    // The likely zones come first, as a spot that is well inside one needs no other.
    List<Pair> unlikely = new ArrayList<>();
    for (Pair pair :
        pairs.stream()
            .filter(each -> held[each.point()] == 0)
            .sorted(Comparator.comparingLong(each -> spaces.globalZone(each.zone())))
            .toList()) {
      Spot spot = open.get(pair.point());
      double[] own = isOpen(spot, pair.zone()) ? unknowns.apply(pair.zone()) : null;
      if (own != null && reference.surrounds(own, spot.place)) {
        offer(spot, pair.zone(), own);
      } else {
        unlikely.add(pair);
      }
    }
    for (Pair pair : unlikely) {
      if (isOpen(open.get(pair.point()), pair.zone())) {
        offer(open.get(pair.point()), pair.zone(), unknowns.apply(pair.zone()));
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

  private static List<Evaluator.Find> finds(List<Spot> spots, IntFunction<double[]> unknowns) {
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
                unknowns.apply(spot.zone)));
      }
    }
    return finds;
  }

  /** After a search, leaves each spot to the rank with the best zone for it. Collective. */
  void settle(List<Spot> spots) {
    double[] best = spots.stream().mapToDouble(this::claim).toArray();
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
