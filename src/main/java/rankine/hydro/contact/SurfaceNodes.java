package rankine.hydro.contact;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.hydro.boundary.Wall;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.mesh.Bounds;
import rankine.mesh.topology.RefinedMesh;

/**
 * Keeps the nodes of the zones at free surfaces on the device: as they are now, as they were at the
 * look before, and at the last search. A pass tells whether any face has strayed far enough from
 * that search to need another.
 */
final class SurfaceNodes {
  /** The angle by which a facet may turn. */
  static final double TURN = 0.25;

  /** A wall has failed if a surface lies this many times the largest first zone inside it. */
  private static final double SUNK = 4;

  /** How far a surface may lie inside a wall. */
  final double deepest;

  private final int dimension;
  private final List<BoundaryFace> faces;
  private final int[][] facets;
  private final long[][] corners;

  /** By face: the places of its own nodes among those, and of its zone's. */
  private final int[][] ofFace;

  private final int[][] ofZone;
  private final Passes passes;
  private final Runnable fetch;
  private final Runnable check;
  private final DoubleArray leeways;
  private final DoubleArray strayed;
  private final Vector searched;
  private Vector before;
  private Vector now;
  private Vector position;
  private double[] drift;

  /** Collective. */
  SurfaceNodes(Spaces spaces, Scenario scenario, Vector first) {
    Machine machine = first.layout().machine();
    position = first;
    dimension = spaces.dimension();
    drift = new double[dimension];
    facets = BoundaryFace.facets(spaces);
    faces =
        BoundaryFace.all(spaces).stream()
            .filter(face -> scenario.conditionOf(face.tag()).isSurface())
            .toList();
    corners = new long[faces.size()][spaces.isSimplicial() ? dimension + 1 : 1 << dimension];
    RefinedMesh joined = spaces.mesh().joined();
    for (int face = 0; face < corners.length; face++) {
      joined.nodeNumbers(spaces.globalZone(faces.get(face).zone()), 1, corners[face]);
    }
    RowPasses rows =
        new RowPasses(
            machine,
            spaces,
            faces.stream().flatMapToInt(face -> Arrays.stream(spaces.nodeRows(face.zone()))));
    ofFace = faces.stream().map(face -> rows.places(face.rows())).toArray(int[][]::new);
    ofZone =
        faces.stream().map(face -> rows.places(spaces.nodeRows(face.zone()))).toArray(int[][]::new);
    searched = rows.compact(dimension);
    before = rows.compact(dimension);
    now = rows.compact(dimension);
    int[] shape = RowPasses.fields(dimension);
    PassKernels.Indices places = rows.indices(place -> place);
    fetch =
        rows.passes.add(
            "surface-nodes",
            pass ->
                pass.copy(
                    rows.gatherWhole(pass, () -> position),
                    pass.scatter(Passes.at(places, () -> now), shape)));
    rows.passes.await();
    deepest = scenario.walls().isEmpty() ? 0 : SUNK * machine.comm().max(largestZone(first));
    passes = new Passes(machine, spaces.batching(), faces.size());
    leeways = passes.array(1);
    strayed = passes.array(1);
    check = passes.add("surface-check", pass -> check(pass, scenario.walls()));
    passes.await();
  }

  /** The longest side of a box round any of the zones. */
  private double largestZone(Vector first) {
    take(first);
    double[][] nodes = faces.isEmpty() ? new double[0][] : now.read();
    return Arrays.stream(ofZone)
        .mapToDouble(places -> Bounds.around(nodes, places).longestSide())
        .max()
        .orElse(0);
  }

  /** Marks the faces of which a facet has turned, left its leeway, or sunk into a wall. */
  private void check(PassBuilder pass, List<Wall> walls) {
    int count = facets.length * dimension;
    PassKernels.Indices places =
        passes.indices(
            count,
            face ->
                Arrays.stream(facets)
                    .flatMapToInt(Arrays::stream)
                    .map(node -> ofFace[face][node])
                    .toArray());
    int[] shape = {dimension, facets.length, 1, dimension};
    Tensor start = pass.gather(Passes.at(places, () -> searched), shape);
    Tensor end = pass.gather(Passes.at(places, () -> now), shape);
    Tensor leeway = pass.array(leeways, RowPasses.fields(1));
    List<Tensor> common =
        IntStream.range(0, dimension).mapToObj(c -> pass.scalar(() -> drift[c])).toList();
    Tensor marks =
        pass.map(
            at -> {
              Expr[][] from = vertices(at, start);
              Expr[][] to = vertices(at, end);
              Expr mark =
                  Expr.ifLess(cosine(from, to), Expr.of(Math.cos(TURN)), Expr.ONE, Expr.ZERO);
              for (int vertex = 0; vertex < dimension; vertex++) {
                Expr[] moved = Expr.axpy(Expr.of(-1), from[vertex], to[vertex]);
                Expr[] way = Expr.vector(dimension, c -> moved[c].minus(at.get(common.get(c))));
                mark = Expr.ifLess(at.get(leeway).squared(), Expr.dot(way, way), Expr.ONE, mark);
                for (Wall wall : walls) {
                  mark = Expr.ifLess(Expr.of(deepest), wall.depth(to[vertex]), Expr.ONE, mark);
                }
              }
              return mark;
            });
    pass.copy(pass.fold(marks, Expr::max), pass.array(strayed, RowPasses.fields(1)));
  }

  private Expr[][] vertices(Iteration at, Tensor ofFacets) {
    return IntStream.range(0, dimension)
        .mapToObj(vertex -> at.fields(ofFacets.part(0, vertex, 1)))
        .toArray(Expr[][]::new);
  }

  /** Of the angle between two facets. */
  private static Expr cosine(Expr[][] one, Expr[][] other) {
    Expr[] a = normal(one);
    Expr[] b = normal(other);
    return Expr.dot(a, b).over(Expr.dot(a, a).sqrt().times(Expr.dot(b, b).sqrt()));
  }

  private static Expr[] normal(Expr[][] vertices) {
    Matrix edges = Matrix.of(vertices.length, (i, c) -> vertices[i][c].minus(vertices[0][c]));
    return Expr.vector(vertices.length, c -> edges.cofactor(0, c));
  }

  /** Begins a look. */
  void take(Vector present) {
    Vector spare = before;
    before = now;
    now = spare;
    position = present;
    fetch.run();
  }

  /** Whether any of this rank's faces needs a search, if all may move by that vector together. */
  boolean haveStrayed(double[] together) {
    drift = together;
    check.run();
    return !faces.isEmpty() && passes.kernels.largest(strayed) > 0;
  }

  /**
   * Begins a search, and gives the faces in the last so many of these states: at the search before,
   * at the look before, and now.
   */
  List<SweptFace> sweep(int states) {
    if (faces.isEmpty()) {
      return List.of();
    }
    List<double[][]> positions =
        Stream.of(searched, before, now).skip(3 - states).map(Vector::read).toList();
    searched.copy(now);
    SweptFace[] swept = new SweptFace[faces.size()];
    passes.machine.team().forEach(swept.length, face -> swept[face] = swept(face, positions));
    return List.of(swept);
  }

  private SweptFace swept(int face, List<double[][]> positions) {
    double[][] points = new double[positions.size()][];
    for (int state = 0; state < points.length; state++) {
      points[state] = points(positions.get(state), face);
    }
    return new SweptFace(facets, corners[face], faces.get(face).outward(), points);
  }

  private double[] points(double[][] positions, int face) {
    int nodes = ofFace[face].length;
    double[] points = new double[(nodes + 2) * dimension];
    for (int c = 0; c < dimension; c++) {
      for (int node = 0; node < nodes; node++) {
        points[node * dimension + c] = positions[c][ofFace[face][node]];
        points[nodes * dimension + c] += points[node * dimension + c] / nodes;
      }
      for (int place : ofZone[face]) {
        points[(nodes + 1) * dimension + c] += positions[c][place] / ofZone[face].length;
      }
    }
    return points;
  }

  /** Sets how far each face may go from where the last search had it. */
  void allow(double[] ofFaces) {
    if (!faces.isEmpty()) {
      leeways.write(0, ofFaces, ofFaces.length);
    }
  }
}
