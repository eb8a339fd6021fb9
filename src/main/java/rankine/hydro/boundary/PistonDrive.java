package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.fem.space.Spaces;
import rankine.linalg.DenseMatrix;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/**
 * Moves pistons whose velocity varies. Within a step their nodes have the constant acceleration a
 * that brings them to the formula's velocity at its end, so a kink or a jump leaves no drift. The
 * other nodes feel -Mv a. Only the zones at a piston have such columns of Mv: the host keeps those,
 * and only their rows pass to the device.
 */
public final class PistonDrive implements AutoCloseable {
  /** The place of a node at the step's end depends on a, so it is sought so many times. */
  private static final int PASSES = 2;

  private final List<DrivenNode> nodes;
  private final BoundaryFormulas formulas;
  private final int dimension;
  private final byte[] held;
  private final List<Column> columns = new ArrayList<>();
  private final Spaces spaces;
  private final DoubleArray weights;
  private final int[] driven;
  private final int[] zones;
  private final BoundaryRows drivenRows;

  /** The rows of the zones that have a driven node, in rising order. */
  private final int[] layer;

  private final BoundaryRows layerRows;
  private final Halo halo;
  private final Vector acceleration;

  /** Mv a, but for the components that are held. */
  private final Vector inertia;

  /** One zone's part of a driven node's column of Mv, with its rows' places in the layer. */
  private record Column(int node, int[] places, double[] masses) {}

  /** The weights are the mass matrix's. */
  public PistonDrive(
      Machine machine, Spaces spaces, Slip slip, BoundaryFormulas formulas, DoubleArray weights) {
    this.formulas = formulas;
    this.spaces = spaces;
    this.weights = weights;
    nodes = slip.driven;
    dimension = spaces.dimension();
    held = slip.held;
    driven = nodes.stream().mapToInt(DrivenNode::row).toArray();
    zones =
        IntStream.range(0, spaces.zoneCount())
            .filter(
                zone -> rows(spaces, zone).anyMatch(row -> Arrays.binarySearch(driven, row) >= 0))
            .toArray();
    layer = Arrays.stream(zones).flatMap(zone -> rows(spaces, zone)).distinct().sorted().toArray();
    drivenRows = new BoundaryRows(machine.device(), dimension, List.of(), driven);
    layerRows = new BoundaryRows(machine.device(), dimension, List.of(), layer);
    Layout layout = spaces.continuousLayout(machine);
    halo = new Halo(layout, spaces.shared());
    acceleration = layout.vector();
    inertia = layout.vector();
    formColumns();
  }

  /** From the weights as they are now. */
  void formColumns() {
    columns.clear();
    DenseMatrix basis = spaces.rule().values().expanded();
    int lanes = spaces.batching().lanes();
    double[] batch = new double[basis.rows() * lanes];
    for (int zone : zones) {
      weights.read((long) (zone / lanes) * batch.length, batch, batch.length);
      int[] rows = rows(spaces, zone).toArray();
      int[] places = layerRows.places(rows);
      for (int j = 0; j < rows.length; j++) {
        int node = Arrays.binarySearch(driven, rows[j]);
        if (node >= 0) {
          int column = j;
          double[] weighted = new double[basis.rows()];
          Arrays.setAll(weighted, q -> batch[q * lanes + zone % lanes] * basis.at(q, column));
          columns.add(new Column(node, places, basis.premultiplied(weighted)));
        }
      }
    }
  }

  private static IntStream rows(Spaces spaces, int zone) {
    int count = spaces.shape().nodes();
    return IntStream.range(0, count)
        .map(node -> spaces.restriction().nodeRows()[spaces.batching().at(zone, count, node)]);
  }

  /** Finds a for a step from that state. Collective. */
  void begin(Vector position, Vector velocity, double time, double dt) {
    double[][] x = drivenRows.read(position);
    double[][] v = drivenRows.read(velocity);
    double[][] a = new double[x.length][dimension];
    for (int i = 0; i < a.length; i++) {
      DrivenNode node = nodes.get(i);
      double[] now = SmallMatrices.times(node.bound(), v[i]);
      for (int pass = 0; pass < PASSES; pass++) {
        double[] end = SmallMatrices.plus(x[i], dt, SmallMatrices.plus(v[i], dt / 2, a[i]));
        a[i] =
            SmallMatrices.scaled(
                1 / dt, SmallMatrices.plus(node.velocity(end, time + dt, formulas), -1, now));
      }
    }
    spread(a, false, acceleration, inertia);
  }

  /** Sets w to the driven part of a velocity, and the momentum to Mv w. Collective. */
  void follow(Vector velocity, Vector w, Vector momentum) {
    double[][] v = drivenRows.read(velocity);
    Arrays.setAll(v, i -> SmallMatrices.times(nodes.get(i).bound(), v[i]));
    spread(v, true, w, momentum);
  }

  private void spread(double[][] values, boolean withHeld, Vector vector, Vector product) {
    double[][] sums = new double[layer.length][dimension];
    for (Column column : columns) {
      for (int k = 0; k < column.places().length; k++) {
        int place = column.places()[k];
        for (int c = 0; c < dimension; c++) {
          if (withHeld || ((held[layer[place]] >> c) & 1) == 0) {
            sums[place][c] += column.masses()[k] * values[column.node()][c];
          }
        }
      }
    }
    vector.zero();
    drivenRows.stage(values);
    drivenRows.addStaged(vector);
    product.zero();
    layerRows.stage(sums);
    layerRows.addStaged(product);
    halo.startSum(product);
    halo.finishSum(product);
  }

  void subtractInertia(Vector force) {
    force.combine(force, -1, inertia);
  }

  void addAcceleration(Vector solution) {
    solution.combine(solution, 1, acceleration);
  }

  @Override
  public void close() {
    halo.close();
  }
}
