package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.pass.RowSums;
import rankine.linalg.Vector;

/**
 * The directions in which a uniform pressure pushes each side of the walls' nodes, on the mesh as
 * it moves.
 */
final class WallAreas implements AutoCloseable {
  /** A compact vector whose component c × sides + s is component c of side s. */
  final Vector directions;

  private final WallNodes walls;
  private final RowPasses rows;
  private final Stage stage;
  private final int dimension;
  private final int sides;

  /** Of the walls' faces that have a node whose normals turn. */
  private final int[] numbers;

  private final FacePasses faces;
  private final RowSums sums;
  private final Runnable measure;
  private final List<RowSums> opened = new ArrayList<>();

  /** For the mesh that the stage's velocity gives after the time {@code lead}, if there is one. */
  WallAreas(
      Faces boundary,
      WallNodes walls,
      RowPasses rows,
      int sides,
      Stage stage,
      @Nullable DoubleSupplier lead) {
    this.walls = walls;
    this.rows = rows;
    this.sides = sides;
    this.stage = stage;
    dimension = boundary.dimension();
    numbers = walls.turningFaces();
    faces = new FacePasses(boundary, Arrays.stream(numbers).mapToObj(walls.walls::get).toList());
    directions = rows.compact(dimension * sides);
    int stride = directions.local().stride();
    sums =
        sums(
            sides * stride,
            (node, contact) -> node.sideOf(contact.normal()) * stride + rows.place(node.row()));
    DoubleArray signs =
        faces.passes.table(
            faces.nodes(),
            face -> byNode(face, (node, at) -> node.isCorner() ? 0 : walls.signs[at]));
    List<ZoneMap> atNodes = boundary.spaces().element().face().nodeGradients();
    measure =
        faces.passes.add(
            "areas",
            pass -> {
              Tensor position = position(pass, lead);
              Tensor areas = areas(pass, position);
              Tensor normals = faces.normals(pass, atNodes, position);
              Tensor sign = pass.array(signs, faces.atNodes(1));
              Tensor terms = sums.terms(pass, faces.atNodes(1));
              pass.each(
                  at ->
                      at.set(
                          terms,
                          Expr.ifLess(
                              Expr.ZERO,
                              at.get(sign).abs(),
                              at.get(sign).times(at.get(areas)),
                              at.get(normals))));
            });
    faces.passes.await();
  }

  /** Sums into the slots that the function gives the listed nodes. */
  private RowSums sums(int slots, ToIntBiFunction<WallNode, WallNode.Contact> slot) {
    int[] places =
        faces.places(
            face ->
                Arrays.stream(
                        byNode(
                            face,
                            (node, at) ->
                                1 + slot.applyAsInt(node, walls.contacts[numbers[face]][at])))
                    .mapToInt(place -> (int) place - 1)
                    .toArray());
    opened.add(new RowSums(faces.passes, faces.nodes(), dimension, places, slots, rows.shared));
    return opened.getLast();
  }

  /** A number for each node of a face; 0 for one that is not listed. */
  private double[] byNode(int face, ToDoubleBiFunction<WallNode, Integer> value) {
    int[] own = faces.faces.get(face).rows();
    double[] values = new double[own.length];
    for (int at = 0; at < own.length; at++) {
      WallNode node = walls.nodes[own[at]];
      values[at] = node == null || rows.place(own[at]) < 0 ? 0 : value.applyAsDouble(node, at);
    }
    return values;
  }

  private Tensor position(PassBuilder pass, @Nullable DoubleSupplier lead) {
    Tensor position = faces.gather(pass, () -> stage.position);
    if (lead == null) {
      return position;
    }
    Tensor velocity = faces.gather(pass, () -> stage.velocity);
    Tensor time = pass.scalar(lead);
    return pass.map(at -> at.get(velocity).fma(at.get(time), at.get(position)));
  }

  private Tensor areas(PassBuilder pass, Tensor position) {
    return faces.integrate(
        pass,
        Maps.apply(pass, faces.rule.values(), position),
        faces.normals(pass, faces.rule.gradients(), position),
        _ -> Expr.ONE);
  }

  /** Renews the {@link #directions}. Collective. */
  void measure() {
    measure.run();
    int slots = sides * directions.local().stride();
    sums.sumOnRank(
        0, null, new DeviceVector(directions.local().data(), dimension, slots, slots, slots), null);
    sums.sumOverRanks(directions);
  }

  /**
   * A node whose ∫ φ dS vanishes still has a small ∫ φ n dS, along the wall as much as across it.
   * The wall's pressure p pushes back by -p ∫ φ n dS there, and the face's other nodes tell p.
   *
   * @return what sets the compact vector to p ∫ φ n dS at such nodes, after {@link #measure};
   *     collective
   */
  Runnable weightless(Vector pushes) {
    RowSums totals = sums(rows.rows.length, (node, _) -> rows.place(node.row()));
    DoubleArray telling =
        faces.passes.table(
            faces.nodes(),
            face ->
                byNode(
                    face,
                    (node, at) ->
                        walls.turns(node) && !node.isCorner() ? Math.abs(walls.signs[at]) : 0));
    PassKernels.Indices places =
        faces.passes.indices(
            faces.nodes(),
            face ->
                Arrays.stream(rows.places(faces.faces.get(face).rows()))
                    .map(place -> Math.max(0, place))
                    .toArray());
    Runnable estimate =
        faces.passes.add(
            "weightless",
            pass -> {
              Tensor force = faces.gather(pass, () -> stage.result);
              Tensor bySide =
                  pass.gather(
                      Passes.at(places, () -> directions), faces.atNodes(dimension * sides));
              Tensor tells = pass.array(telling, faces.atNodes(1));
              Tensor fit =
                  pass.sum(
                      pass.mapFields(
                          at -> {
                            Expr[] area =
                                Expr.vector(
                                    dimension,
                                    c ->
                                        Arrays.stream(at.fields(bySide), c * sides, (c + 1) * sides)
                                            .reduce(Expr.ZERO, Expr::plus)
                                            .times(at.get(tells)));
                            return new Expr[] {
                              Expr.dot(at.fields(force), area), Expr.dot(area, area)
                            };
                          }));
              Tensor areas = areas(pass, position(pass, null));
              Tensor lacks =
                  pass.constant(
                      Arrays.stream(walls.signs).map(sign -> 1 - Math.abs(sign)).toArray(),
                      faces.atNodes(1));
              Tensor terms = totals.terms(pass, faces.atNodes(1));
              pass.each(
                  at ->
                      at.set(
                          terms,
                          at.get(areas)
                              .times(at.get(lacks))
                              .times(
                                  at.get(fit.field(0))
                                      .over(
                                          at.get(fit.field(1)).max(Expr.of(Double.MIN_NORMAL))))));
            });
    faces.passes.await();
    return () -> {
      estimate.run();
      totals.sum(0, null, pushes);
    };
  }

  @Override
  public void close() {
    opened.forEach(RowSums::close);
  }
}
