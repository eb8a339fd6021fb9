package rankine.fem;

import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.LineMatrix;
import rankine.device.NodeSlopes;
import rankine.device.RoughnessKernels;
import rankine.linalg.Halo;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.support.Ints;

/** How much the velocity's divergence jumps between zones, found and kept on the device. */
public final class Roughness implements AutoCloseable {
  private final RoughnessKernels kernels;
  private final Vector means;
  private final Halo halo;

  /** Collective. */
  public Roughness(Machine machine, Spaces spaces) {
    int nodes = spaces.shape().nodes();
    int[] nodeRows = spaces.restriction().nodeRows();
    int[] own = new int[spaces.zoneCount() * nodes];
    Arrays.setAll(own, k -> spaces.batching().at(k / nodes, nodes, k % nodes));
    int[] starts = new int[spaces.rows() + 1];
    double[] shares = new double[spaces.rows()];
    for (int place : own) {
      starts[nodeRows[place]]++;
      shares[nodeRows[place]]++;
    }
    for (int row = 0; row < spaces.rows(); row++) {
      starts[row + 1] += starts[row];
    }
    int[] places = new int[own.length];
    for (int place : own) {
      places[--starts[nodeRows[place]]] = place;
    }
    spaces.shared().merge(shares, Double::sum);
    Arrays.setAll(shares, row -> 1 / shares[row]);
    kernels =
        machine
            .device()
            .roughnessKernels(
                new RoughnessKernels.Mesh(
                    slopes(spaces), spaces.restriction(), starts, places, shares));
    Layout layout = spaces.continuousLayout(machine).withComponents(1);
    means = layout.vector();
    halo = new Halo(layout, spaces.shared());
  }

  /** The device's memory for so many nodes of zones, and rows. */
  public static double bytes(double zoneNodes, double rows, boolean gpu) {
    return zoneNodes * (gpu ? 2 : 1) * (Double.BYTES + Integer.BYTES)
        + rows * (2 * Double.BYTES + Integer.BYTES);
  }

  private static NodeSlopes slopes(Spaces spaces) {
    int dimension = spaces.dimension();
    int nodes = spaces.shape().nodes();
    LagrangeBasis line = spaces.orders().kinematicBasis();
    int width = spaces.isSimplicial() ? nodes : line.nodes().length;
    int[] others = new int[nodes * dimension * width];
    double[] factors = new double[others.length];
    if (spaces.isSimplicial()) {
      SimplexBasis basis = new SimplexBasis(dimension, line.nodes());
      Arrays.setAll(others, entry -> entry % width);
      for (int k = 0; k < nodes * dimension; k++) {
        double[] slopes = basis.at(basis.nodes[k / dimension], k % dimension);
        System.arraycopy(slopes, 0, factors, k * width, width);
      }
    } else {
      LineMatrix slopes = line.derivatives(line.nodes());
      for (int entry = 0; entry < others.length; entry++) {
        int node = entry / width / dimension;
        int step = Ints.power(width, entry / width % dimension);
        int along = node / step % width;
        others[entry] = node + (entry % width - along) * step;
        factors[entry] = slopes.at(along, entry % width);
      }
    }
    return new NodeSlopes(dimension, nodes, width, others, factors, spaces.element().volume());
  }

  /** The {@link RoughnessKernels#ROUGHNESS} of the last state that was measured. */
  public DoubleArray result() {
    return kernels.result();
  }

  /** Collective. */
  public void measure(Vector position, Vector velocity) {
    kernels.average(position.local(), velocity.local(), means.local());
    halo.startSum(means);
    halo.finishSum(means);
    kernels.compare(means.local());
  }

  @Override
  public void close() {
    halo.close();
  }
}
