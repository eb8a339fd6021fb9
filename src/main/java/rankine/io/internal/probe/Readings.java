package rankine.io.internal.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Reduction;
import rankine.device.ProbeKernels;
import rankine.device.ProbeKernels.Pair;
import rankine.fem.Spaces;
import rankine.hydro.Simulation;
import rankine.hydro.State;
import rankine.io.internal.output.ZoneMaterials;

/**
 * Reads the present fields at spots. A spot is first sought in its last zone, and only if it has
 * left does the device search the mesh. Of several zones that hold it, the one with the lowest
 * global number counts, so the ranks' borders do not show. The methods are collective.
 */
final class Readings {
  /** The zones that one transfer brings, unless the spots are more. */
  static final int BATCH = 256;

  private final Communicator comm;
  private final Simulation simulation;
  private final Spaces spaces;
  private final Columns columns;
  private final ZoneMaterials materials;
  private final ProbeKernels kernels;
  private final ReferenceZone reference;
  private final ZoneDensities densities;
  private final int dimension;
  private final int nodes;
  private final int locals;

  Readings(Communicator comm, Simulation simulation) {
    this.comm = comm;
    this.simulation = simulation;
    spaces = simulation.spaces();
    dimension = spaces.dimension();
    nodes = spaces.shape().nodes();
    locals = spaces.shape().locals();
    columns = new Columns(dimension);
    materials = ZoneMaterials.of(comm, simulation);
    kernels =
        simulation
            .massMoments()
            .layout()
            .machine()
            .device()
            .probeKernels(spaces.restriction(), nodes, locals);
    reference = new ReferenceZone(spaces);
    densities = new ZoneDensities(spaces, simulation.settings().problem().symmetry());
  }

  /** A row for each spot, on all ranks; see {@link Columns#isInside}. */
  List<double[]> at(List<Spot> spots) {
    search(follow(spots));
    int width = columns.count();
    double[] all = new double[spots.size() * width];
    List<double[]> zones = new ArrayList<>();
    for (Spot spot : spots) {
      if (spot.zone != Spot.NOWHERE) {
        zones.add(spot.unknowns);
      }
    }
    double[][] density = zones.isEmpty() ? new double[0][] : densities.of(zones);
    for (int k = 0, held = 0; k < spots.size(); k++) {
      if (spots.get(k).zone != Spot.NOWHERE) {
        System.arraycopy(row(spots.get(k), density[held++]), 0, all, k * width, width);
      }
    }
    comm.allReduce(all, all.length, Reduction.SUM);
    List<double[]> rows = new ArrayList<>();
    for (int at = 0; at < all.length; at += width) {
      rows.add(Arrays.copyOfRange(all, at, at + width));
    }
    return rows;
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
    double[][] unknowns =
        fetch(spots.stream().mapToInt(s -> s.zone).filter(zone -> zone != Spot.NOWHERE).toArray());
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
    if (!reference.follow(spot.unknowns, spot.place, spot.reference)) {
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
      for (int k = 0; k < unknowns.length; k++) {
        for (; next < pairs.size() && pairs.get(next).zone() == zones[first + k]; next++) {
          offer(lost.get(pairs.get(next).point()), zones[first + k], unknowns[k]);
        }
      }
    }
    double[] best = lost.stream().mapToDouble(this::claim).toArray();
    comm.allReduce(best, best.length, Reduction.MAX);
    for (int k = 0; k < best.length; k++) {
      if (claim(lost.get(k)) < best[k]) {
        lost.get(k).zone = Spot.NOWHERE;
      }
    }
  }

  /** The spot takes the first zone that holds it. */
  private void offer(Spot spot, int zone, double[] unknowns) {
    double[] point = new double[dimension];
    if (spot.zone == Spot.NOWHERE && reference.find(unknowns, spot.place, point)) {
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

  private double[] row(Spot spot, double[] density) {
    double[] row = new double[columns.count()];
    double[] continuous = reference.continuousBasis(spot.reference);
    double[] local = reference.localBasis(spot.reference);
    row[Columns.TIME] = simulation.clock().time();
    for (int c = 0; c < dimension; c++) {
      row[Columns.POSITION + c] =
          spot.moving ? value(continuous, spot.unknowns, c * nodes) : spot.place[c];
      row[columns.velocity() + c] = value(continuous, spot.unknowns, (dimension + c) * nodes);
    }
    row[columns.density()] = value(local, density, 0);
    row[columns.energy()] = value(local, spot.unknowns, 2 * dimension * nodes);
    row[columns.pressure()] =
        materials
            .get(spot.zone)
            .pressure(Math.max(0, row[columns.density()]), row[columns.energy()]);
    row[columns.material()] = materials.number(spot.zone);
    return row;
  }

  private static double value(double[] basis, double[] coefficients, int first) {
    double sum = 0;
    for (int k = 0; k < basis.length; k++) {
      sum += basis[k] * coefficients[first + k];
    }
    return sum;
  }
}
