package rankine.io.internal.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Reduction;
import rankine.device.Device;
import rankine.device.ProbeKernels;
import rankine.device.ProbeKernels.Pair;
import rankine.fem.Spaces;
import rankine.hydro.Simulation;
import rankine.hydro.State;

/**
 * Finds spots in the present mesh. A spot is first sought in its last zone, and only if it has left
 * does the device search the mesh. Of several zones that hold it, the one with the lowest global
 * number counts, so the ranks' borders do not show. The methods are collective.
 */
final class Locator {
  /** The zones that one transfer brings, unless the spots are more. */
  static final int BATCH = 256;

  private final Communicator comm;
  private final Simulation simulation;
  private final Spaces spaces;
  private final ProbeKernels kernels;
  private final ReferenceZone reference;
  private final int dimension;
  private final int nodes;
  private final int locals;

  Locator(Communicator comm, Simulation simulation, Device device) {
    this.comm = comm;
    this.simulation = simulation;
    spaces = simulation.spaces();
    dimension = spaces.dimension();
    nodes = spaces.shape().nodes();
    locals = spaces.shape().locals();
    kernels = device.probeKernels(spaces.restriction(), nodes, locals);
    reference = new ReferenceZone(spaces);
  }

  /** Those of the spots that this rank holds now. */
  List<Evaluator.Find> find(List<Spot> spots) {
    search(follow(spots));
    List<Evaluator.Find> finds = new ArrayList<>();
    for (int k = 0; k < spots.size(); k++) {
      Spot spot = spots.get(k);
      if (spot.zone != Spot.NOWHERE) {
        finds.add(
            new Evaluator.Find(
                k, spot.zone, spot.place, spot.moving, spot.reference.clone(), spot.unknowns));
      }
    }
    return finds;
  }

  private double[][] fetch(int[] zones) {
    State state = simulation.readOnlyState();
    double[][] unknowns = new double[zones.length][2 * (dimension * nodes + locals)];
    if (zones.length > 0) {
      kernels.fetch(
          zones,
          List.of(state.position().local(), state.velocity().local()),
          List.of(state.energy().local(), simulation.massMoments().local()),
          unknowns);
    }
    return unknowns;
  }

  /** Looks for each spot in its last zone, and returns those that no rank holds then. */
  private List<Spot> follow(List<Spot> spots) {
    int[] zones = new int[spots.size()];
    int count = 0;
    for (Spot spot : spots) {
      zones[count] = spot.zone;
      count += spot.zone == Spot.NOWHERE ? 0 : 1;
    }
    double[][] unknowns = fetch(Arrays.copyOf(zones, count));
    double[] held = new double[spots.size()];
    for (int k = 0, fetched = 0; k < held.length; k++) {
      Spot spot = spots.get(k);
      if (spot.zone != Spot.NOWHERE) {
        spot.unknowns = unknowns[fetched++];
        held[k] = spot.moving || stays(spot) ? 1 : 0;
      }
    }
    comm.allReduce(held, held.length, Reduction.MAX);
    List<Spot> lost = new ArrayList<>();
    for (int k = 0; k < held.length; k++) {
      if (held[k] == 0) {
        spots.get(k).zone = Spot.NOWHERE;
        lost.add(spots.get(k));
      }
    }
    return lost;
  }

  /** On a face that it has newly reached, the zone beyond may have the better claim. */
  private boolean stays(Spot spot) {
    int before = spot.faces;
    if (!reference.follow(spot.unknowns, spot.place, spot.reference, true)) {
      return false;
    }
    spot.faces = reference.faces(spot.reference);
    return (spot.faces & ~before) == 0;
  }

  private void search(List<Spot> lost) {
    if (lost.isEmpty()) {
      return;
    }
    lost.sort(Comparator.comparingDouble(spot -> spot.place[0]));
    List<Pair> pairs =
        new ArrayList<>(
            kernels.near(
                simulation.readOnlyState().position().local(),
                lost.stream().map(spot -> spot.place).toArray(double[][]::new)));
    pairs.sort(Comparator.comparingLong(pair -> spaces.globalZone(pair.zone())));
    int[] zones = pairs.stream().mapToInt(Pair::zone).distinct().toArray();
    int batch = Math.max(BATCH, lost.size());
    for (int first = 0, next = 0; first < zones.length; first += batch) {
      double[][] unknowns =
          fetch(Arrays.copyOfRange(zones, first, Math.min(first + batch, zones.length)));
      // The likely zones come first, as a spot that is well inside one needs no other.
      List<Runnable> unlikely = new ArrayList<>();
      for (int k = 0; k < unknowns.length; k++) {
        int zone = zones[first + k];
        double[] own = unknowns[k];
        for (; next < pairs.size() && pairs.get(next).zone() == zone; next++) {
          Spot spot = lost.get(pairs.get(next).point());
          if (reference.surrounds(own, spot.place)) {
            offer(spot, zone, own);
          } else {
            unlikely.add(() -> offer(spot, zone, own));
          }
        }
      }
      unlikely.forEach(Runnable::run);
    }
    double[] best = lost.stream().mapToDouble(this::claim).toArray();
    comm.allReduce(best, best.length, Reduction.MAX);
    for (int k = 0; k < best.length; k++) {
      if (claim(lost.get(k)) < best[k]) {
        lost.get(k).zone = Spot.NOWHERE;
      }
    }
  }

  private void offer(Spot spot, int zone, double[] unknowns) {
    double[] point = new double[dimension];
    boolean open =
        spot.zone == Spot.NOWHERE
            || (spot.faces != 0 && spaces.globalZone(zone) < spaces.globalZone(spot.zone));
    if (open && reference.find(unknowns, spot.place, point, !spot.moving)) {
      spot.zone = zone;
      spot.reference = point;
      spot.faces = reference.faces(point);
      spot.unknowns = unknowns;
    }
  }

  private double claim(Spot spot) {
    return spot.zone == Spot.NOWHERE
        ? Double.NEGATIVE_INFINITY
        : -(double) spaces.globalZone(spot.zone);
  }
}
