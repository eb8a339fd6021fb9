package rankine.hydro.state;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.PointField;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Symmetry;

/**
 * Passes over a rank's zones of any shape, which need no more of the mesh than its points' places
 * and volumes.
 */
public final class ZonePoints {
  public final Passes passes;
  public final Spaces spaces;
  public final Symmetry symmetry;
  public final PassKernels.Indices nodeRows;

  public ZonePoints(Machine machine, Spaces spaces, Symmetry symmetry) {
    this.spaces = spaces;
    this.symmetry = symmetry;
    passes = new Passes(machine, spaces.batching(), spaces.zoneCount());
    nodeRows = passes.kernels.indices(spaces.restriction().nodeRows());
  }

  /** The shape of so many numbers at each point. */
  public int[] points(int fields) {
    return Maps.rows(spaces.rule().values(), fields);
  }

  /** A continuous vector at the nodes. */
  public Tensor gather(PassBuilder pass, Supplier<Vector> vector) {
    return pass.gather(
        Passes.at(nodeRows, vector), Maps.columns(spaces.rule().values(), spaces.dimension()));
  }

  /** w W det J, for nodes at that position. */
  public Tensor volumes(PassBuilder pass, Tensor position) {
    Rule rule = spaces.rule();
    Function<Iteration, Matrix> jacobian = jacobian(pass, position);
    Optional<Tensor> radius =
        Optional.of(position.field(symmetry.radialAxis()))
            .filter(_ -> symmetry != Symmetry.PLANAR)
            .map(nodal -> Maps.apply(pass, rule.values(), nodal));
    Tensor weights = pass.constant(rule.weights(), points(1));
    return pass.map(
        at ->
            jacobian
                .apply(at)
                .determinant()
                .times(at.get(weights))
                .times(symmetry.weight(radius.map(at::get).orElse(Expr.ONE))));
  }

  /** w W det J on the host, for a block of zones. */
  public static double[][] volumes(
      ZoneBlock block, Rule rule, Symmetry symmetry, double[][] positions) {
    double[][][] nodes = block.gather(positions);
    double[][] plain = block.volumes(rule, nodes);
    return symmetry == Symmetry.PLANAR
        ? plain
        : block.product(plain, block.evaluate(block.apply(rule.values(), nodes), symmetry::weight));
  }

  /** A field of the point function that is no vector: at the points, or once for the zone. */
  public Tensor field(PassBuilder pass, FieldValues values, PointField field) {
    Supplier<DoubleArray> array = () -> values.array(field);
    ZoneMap local = spaces.rule().localValues();
    return switch (field.space()) {
      case DISCONTINUOUS -> Maps.apply(pass, local, pass.current(array, Maps.columns(local, 1)));
      case POINT -> pass.current(array, points(field.count()));
      default -> pass.current(array, RowPasses.fields(field.count()));
    };
  }

  /** Data with some numbers at each point. */
  public Tensor data(PassBuilder pass, ZoneData data) {
    return pass.current(data.source(), points(data.perZone() / spaces.shape().points()));
  }

  /** J at the points, of the positions at the nodes. */
  public Function<Iteration, Matrix> jacobian(PassBuilder pass, Tensor nodes) {
    List<Tensor> tangents =
        spaces.rule().gradients().stream().map(map -> Maps.apply(pass, map, nodes)).toList();
    return at -> Matrix.of(tangents.size(), (c, axis) -> at.get(tangents.get(axis).field(c)));
  }
}
