package rankine.hydro.boundary;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.BoundaryFace;
import rankine.linalg.Vector;
import rankine.physics.Symmetry;

/** Passes over some of a rank's boundary faces, on the mesh as it moves. */
final class FacePasses {
  final Passes passes;
  final List<BoundaryFace> faces;
  final Rule rule;

  private final int dimension;
  private final Symmetry symmetry;
  private final PassKernels.Indices nodeRows;
  private final DoubleArray outward;

  FacePasses(Faces boundary, List<BoundaryFace> faces) {
    this.faces = faces;
    dimension = boundary.dimension();
    symmetry = boundary.scenario().symmetry();
    rule = boundary.rule();
    passes = new Passes(boundary.machine(), boundary.spaces().batching(), faces.size());
    nodeRows = passes.kernels.indices(places(face -> faces.get(face).rows()));
    outward = passes.table(1, face -> new double[] {faces.get(face).outward()});
  }

  int nodes() {
    return rule.values().columns();
  }

  /** The shape of so many numbers at each node. */
  int[] atNodes(int fields) {
    return Maps.columns(rule.values(), fields);
  }

  /** An index for each node of each face, batched. */
  int[] places(IntFunction<int[]> ofFace) {
    return passes.places(nodes(), ofFace);
  }

  Tensor gather(PassBuilder pass, Supplier<Vector> vector) {
    return pass.gather(Passes.at(nodeRows, vector), atNodes(dimension));
  }

  /**
   * The outward normals where these maps lead, as long as the ratio of the face's area to the
   * reference face's.
   */
  Tensor normals(PassBuilder pass, List<ZoneMap> gradients, Tensor position) {
    List<Tensor> tangents = gradients.stream().map(map -> Maps.apply(pass, map, position)).toList();
    Tensor sign = pass.array(outward, RowPasses.fields(1));
    return pass.mapFields(
        at -> {
          Matrix rows =
              Matrix.of(
                  dimension,
                  (row, c) -> row == 0 ? Expr.ZERO : at.get(tangents.get(row - 1).field(c)));
          return Expr.vector(dimension, c -> rows.cofactor(0, c).times(at.get(sign)));
        });
  }

  /** The area that each point stands for, with the symmetry's weight. */
  Tensor areas(PassBuilder pass, Tensor places, Tensor normals) {
    Tensor weights = pass.constant(rule.weights(), Maps.rows(rule.values(), 1));
    return pass.map(
        at ->
            Expr.dot(at.fields(normals), at.fields(normals))
                .sqrt()
                .times(at.get(weights))
                .times(symmetry.weight(at.get(places.field(symmetry.radialAxis())))));
  }

  /**
   * ∫ f φ n dS for each node, with the symmetry's weight.
   *
   * @param places the position at the points
   * @param normals at the points
   */
  Tensor integrate(PassBuilder pass, Tensor places, Tensor normals, Function<Iteration, Expr> f) {
    Tensor weights = pass.constant(rule.weights(), Maps.rows(rule.values(), 1));
    Tensor weighted =
        pass.mapFields(
            at -> {
              Expr weight =
                  at.get(weights)
                      .times(f.apply(at))
                      .times(symmetry.weight(at.get(places.field(symmetry.radialAxis()))));
              return Expr.vector(dimension, c -> at.get(normals.field(c)).times(weight));
            });
    return Maps.apply(pass, rule.values().transposed(), weighted);
  }
}
