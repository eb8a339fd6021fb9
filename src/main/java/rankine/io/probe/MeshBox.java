package rankine.io.probe;

import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.Spaces;
import rankine.hydro.Simulation;
import rankine.hydro.state.ZonePoints;
import rankine.mesh.Bounds;
import rankine.physics.Symmetry;

/**
 * A box that holds the moving mesh with room to spare. The device checks it, and only one number
 * comes back until the mesh has moved by a tenth of its size. The methods are collective.
 */
final class MeshBox {
  /**
   * The share of the box's width by which the nodes may leave it. The rest of its margin holds
   * curved zones.
   */
  private static final double ROAM = 0.1;

  private final Passes passes;
  private final DoubleArray excess;
  private final Runnable measure;

  /** Of the nodes when it was last fitted. */
  private Bounds nodes;

  private Bounds tried;
  private Bounds box;

  MeshBox(Simulation simulation) {
    Spaces spaces = simulation.spaces();
    ZonePoints zones = new ZonePoints(simulation.machine(), spaces, Symmetry.PLANAR);
    nodes = spaces.mesh().base().bounds();
    tried = nodes;
    box = nodes.widened();
    passes = zones.passes;
    excess = passes.array(1);
    measure =
        passes.add(
            "mesh-box",
            pass -> measure(pass, zones.gather(pass, () -> simulation.readOnlyState().position())));
    passes.await();
  }

  private void measure(PassBuilder pass, Tensor position) {
    Tensor beyond =
        pass.map(
            at -> {
              Expr most = Expr.ZERO;
              for (int axis = 0; axis < nodes.low().length; axis++) {
                int c = axis;
                Expr x = at.get(position.field(c));
                most = most.max(at.get(pass.scalar(() -> tried.low()[c])).minus(x));
                most = most.max(x.minus(at.get(pass.scalar(() -> tried.high()[c]))));
              }
              return most;
            });
    pass.copy(pass.fold(beyond, Expr::max), pass.array(excess, RowPasses.fields(1)));
  }

  /** How far any node lies outside a box along an axis. */
  private double beyond(Bounds some) {
    tried = some;
    measure.run();
    return passes.machine.comm().max(passes.kernels.largest(excess));
  }

  /** The same object as before, while that still serves. */
  Bounds now() {
    double beyond = beyond(nodes.widened(ROAM));
    if (beyond > 0) {
      // With one side moved onto the opposite one, a box round all nodes measures their reach.
      Bounds outer = nodes.widened(ROAM);
      int dimension = outer.low().length;
      Arrays.setAll(outer.low(), c -> outer.low()[c] - beyond);
      Arrays.setAll(outer.high(), c -> outer.high()[c] + beyond);
      nodes = Bounds.empty(dimension);
      for (int c = 0; c < dimension; c++) {
        double[] low = outer.low().clone();
        double[] high = outer.high().clone();
        low[c] = outer.high()[c];
        high[c] = outer.low()[c];
        nodes.low()[c] = low[c] - beyond(new Bounds(low, outer.high()));
        nodes.high()[c] = high[c] + beyond(new Bounds(outer.low(), high));
      }
      box = nodes.widened();
    }
    return box;
  }
}
