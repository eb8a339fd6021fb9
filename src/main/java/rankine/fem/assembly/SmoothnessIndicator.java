package rankine.fem.assembly;

import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.NodeGradients;
import rankine.device.kernel.RoughnessKernels;
import rankine.fem.basis.LagrangeBasis;
import rankine.fem.basis.SimplexBasis;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.support.Ints;

/** How much the velocity's divergence jumps between zones, found and kept on the device. */
public final class SmoothnessIndicator implements AutoCloseable {
  private final RoughnessKernels kernels;
  private final Vector means;
  private final Halo halo;

  /** Collective. */
  public SmoothnessIndicator(Machine machine, Spaces spaces) {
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
                    gradients(spaces), spaces.restriction(), starts, places, shares));
    Layout layout = spaces.continuousLayout(machine).withComponents(1);
    means = layout.vector();
    halo = new Halo(layout, spaces.shared());
  }

  /** The device's memory for so many nodes of zones, and rows. */
  public static double bytes(double zoneNodes, double rows, boolean gpu) {
    return zoneNodes * (gpu ? 2 : 1) * (Double.BYTES + Integer.BYTES)
        + rows * (2 * Double.BYTES + Integer.BYTES);
  }

  private static NodeGradients gradients(Spaces spaces) {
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
        double[] gradients = basis.at(basis.nodes[k / dimension], k % dimension);
        System.arraycopy(gradients, 0, factors, k * width, width);
      }
    } else {
      LineMatrix gradients = line.derivatives(line.nodes());
      for (int entry = 0; entry < others.length; entry++) {
        int node = entry / width / dimension;
        int step = Ints.power(width, entry / width % dimension);
        int along = node / step % width;
        others[entry] = node + (entry % width - along) * step;
        factors[entry] = gradients.at(along, entry % width);
      }
    }
    return new NodeGradients(dimension, nodes, width, others, factors, spaces.element().volume());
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
