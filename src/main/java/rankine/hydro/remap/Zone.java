package rankine.hydro.remap;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Passes;
import rankine.hydro.state.ZonePoints;
import rankine.linalg.Vector;
import rankine.physics.Symmetry;

/** A zone as a pass sees it: the shapes of its tensors, and sum factorisation between them. */
final class Zone {
  /** In place of the axis that a face lies across: the whole zone. */
  static final int INSIDE = -1;

  final PassBuilder pass;
  final Bases bases;
  final ZoneShape shape;
  final int dimension;
  private final Symmetry symmetry;
  private final PassKernels.Indices nodeRows;

  /** A field's derivative along each axis, and its value. Across a face there is no derivative. */
  record Gradients(Map<Integer, Tensor> along, Optional<Tensor> value) {
    /** By axis and field; empty for an axis that has none. */
    Expr[][] at(Iteration at, int dimension) {
      Expr[][] gradients = new Expr[dimension][0];
      along.forEach((axis, tensor) -> gradients[axis] = at.fields(tensor));
      return gradients;
    }
  }

  private Zone(PassBuilder pass, ZonePoints zones) {
    this.pass = pass;
    symmetry = zones.symmetry;
    nodeRows = zones.nodeRows;
    bases = Bases.of(zones.spaces);
    shape = zones.spaces.shape();
    dimension = shape.dimension();
  }

  /**
   * Starts to compile a pass over segments, quadrilaterals or hexahedra; see {@link Passes#add}.
   */
  static Runnable addPass(ZonePoints zones, String name, Consumer<Zone> author) {
    return zones.passes.add(name, pass -> author.accept(new Zone(pass, zones)));
  }

  /** So many along each axis, but both ends along the one given. */
  private int[] grid(int size, int across, int fields) {
    int[] sizes = {1, 1, 1, fields};
    for (int axis = 0; axis < dimension; axis++) {
      sizes[axis] = axis == across ? 2 : size;
    }
    return sizes;
  }

  int[] points(int fields) {
    return facePoints(INSIDE, fields);
  }

  /** Of the two faces across an axis. */
  int[] facePoints(int across, int fields) {
    return grid(shape.weights().length, across, fields);
  }

  int[] l2Dofs(int fields) {
    return faceL2Dofs(INSIDE, fields);
  }

  int[] faceL2Dofs(int across, int fields) {
    return grid(shape.localValues().columns(), across, fields);
  }

  int[] nodes(int fields) {
    return grid(shape.values().columns(), INSIDE, fields);
  }

  /** One number for each field. */
  int[] whole(int fields) {
    return grid(1, INSIDE, fields);
  }

  /** One number for each of the two faces across an axis. */
  int[] sides(int across) {
    return grid(1, across, 1);
  }

  /** A continuous vector at the nodes. */
  Tensor gather(Supplier<Vector> vector, int components) {
    return pass.gather(Passes.at(nodeRows, vector), nodes(components));
  }

  Tensor gather(Vector vector) {
    return gather(() -> vector, vector.layout().components());
  }

  /** A discontinuous vector's unknowns. */
  Tensor unknowns(Supplier<Vector> vector) {
    return pass.current(() -> vector.get().local().data(), l2Dofs(1));
  }

  /** The quadrature's, inside or on a face across that axis. */
  Tensor weights(int across) {
    int[] sizes = facePoints(across, 1);
    if (across != INSIDE) {
      sizes[across] = 1;
    }
    int axes = across == INSIDE ? dimension : dimension - 1;
    return pass.constant(ZoneShape.tensorPower(shape.weights(), axes), sizes);
  }

  static Expr[] product(LineMatrix matrix, Expr[] line) {
    Expr[] sums = new Expr[matrix.rows()];
    Arrays.fill(sums, Expr.ZERO);
    matrix.addProduct(line, sums);
    return sums;
  }

  Tensor along(int axis, LineMatrix matrix, Tensor tensor) {
    return pass.mapLines(axis, at -> List.<Expr[]>of(product(matrix, at.line(tensor, axis))))
        .getFirst();
  }

  Tensor apply(LineMatrix matrix, Tensor tensor) {
    return apply(matrix, tensor, INSIDE);
  }

  /**
   * Along every axis but one. The first axis comes while the tensor is smallest, as its lines lie
   * worst for a GPU's shared memory.
   */
  Tensor apply(LineMatrix matrix, Tensor tensor, int across) {
    Tensor result = tensor;
    for (int step = 0; step < dimension; step++) {
      int axis = matrix.rows() >= matrix.columns() ? step : dimension - 1 - step;
      result = axis == across ? result : along(axis, matrix, result);
    }
    return result;
  }

  /** Bernstein coefficients at the points. */
  Tensor evaluate(Tensor coefficients) {
    return apply(bases.bernstein(), coefficients);
  }

  /**
   * The Bernstein coefficients that come nearest to values at the points, in the reference zone.
   */
  Tensor project(Tensor atPoints) {
    return apply(shape.localToReported(), apply(bases.fromPoints(), atPoints));
  }

  /** The means over the two faces across an axis, from their coefficients. */
  Tensor faceMeans(Tensor onFaces, int across) {
    int width = shape.localValues().columns();
    return apply(LineMatrix.of(1, width, 1, (_, _) -> 1.0 / width), onFaces, across);
  }

  /** A continuous field at the points. */
  Tensor interpolate(Tensor atNodes) {
    return apply(shape.values(), atNodes);
  }

  /** Of a continuous field, at the points inside or on the two faces across an axis. */
  Gradients gradients(Tensor atNodes, int across, boolean withValue) {
    Map<Integer, Tensor> gradients = new TreeMap<>();
    Tensor value = across == INSIDE ? atNodes : atNodes.ends(across);
    int[] axes = IntStream.range(0, dimension).filter(axis -> axis != across).toArray();
    for (int axis : axes) {
      gradients.replaceAll((_, slope) -> along(axis, shape.values(), slope));
      Tensor before = value;
      List<LineMatrix> matrices =
          withValue || axis != axes[axes.length - 1]
              ? List.of(shape.derivatives(), shape.values())
              : List.of(shape.derivatives());
      List<Tensor> both =
          pass.mapLines(
              axis,
              at -> matrices.stream().map(each -> product(each, at.line(before, axis))).toList());
      gradients.put(axis, both.getFirst());
      value = both.getLast();
    }
    return new Gradients(gradients, withValue ? Optional.of(value) : Optional.empty());
  }

  /** The mesh with its nodes at that position, inside or on the two faces across an axis. */
  Function<Iteration, Motion> mesh(Tensor position, int across) {
    return motion(gradients(position, across, symmetry != Symmetry.PLANAR));
  }

  /** The mesh inside, for what needs no radius. */
  Function<Iteration, Motion> planarMesh(Tensor position) {
    return motion(gradients(position, INSIDE, false));
  }

  private Function<Iteration, Motion> motion(Gradients position) {
    return at ->
        new Motion(
            symmetry,
            position.at(at, dimension),
            position.value().map(x -> at.get(x.field(symmetry.radialAxis()))).orElse(Expr.ONE));
  }

  /** V at the points. */
  Tensor volumes(Function<Iteration, Motion> mesh) {
    Tensor weights = weights(INSIDE);
    return pass.map(at -> mesh.apply(at).volume().times(at.get(weights)));
  }

  /** Σ f ψ for each function of the energy's basis. */
  Tensor test(Tensor atPoints) {
    return apply(shape.localValues().transposed(), atPoints);
  }

  /** Σ (F · ∇ξ ψ + f ψ) likewise, for F's components by axis. */
  Tensor testWithGradients(IntFunction<Tensor> flux, Tensor term) {
    LineMatrix values = shape.localValues().transposed();
    LineMatrix gradients = bases.testGradients().transposed();
    Tensor value = term;
    for (int axis = dimension - 1; axis >= 0; axis--) {
      Tensor own = flux.apply(axis);
      for (int done = dimension - 1; done > axis; done--) {
        own = along(done, values, own);
      }
      value = joined(axis, values, value, gradients, own);
    }
    return value;
  }

  private Tensor joined(int axis, LineMatrix one, Tensor first, LineMatrix other, Tensor second) {
    return pass.mapLines(
            axis,
            at -> {
              Expr[] sums = product(one, at.line(first, axis));
              other.addProduct(at.line(second, axis), sums);
              return List.<Expr[]>of(sums);
            })
        .getFirst();
  }

  /** Σ_face f ψ over the two faces across an axis. */
  Tensor testFaces(Tensor atFacePoints, int across) {
    return along(
        across,
        bases.testEnds().transposed(),
        apply(shape.localValues().transposed(), atFacePoints, across));
  }

  /** Sets the inverse of the diagonal of the mass block with these weights. */
  void invertDiagonal(Tensor weights, DoubleArray inverse) {
    Tensor diagonal = apply(shape.localValues().transposed().squared(), weights);
    Tensor target = pass.array(inverse, l2Dofs(1));
    pass.set(target, at -> Expr.ONE.over(at.get(diagonal)));
  }

  static Expr sum(Iteration at, List<Tensor> terms) {
    return Expr.sum(terms.stream().map(at::get).toArray(Expr[]::new));
  }
}
