package rankine.hydro;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.device.WallKernels;
import rankine.fem.BoundaryFace;
import rankine.fem.Spaces;
import rankine.linalg.Machine;

/**
 * How the boundary holds each node: its velocity is P v + w, with a projector P and the pistons'
 * part w. Both are found at t = 0. A node on a smooth wall keeps all directions but the normal, one
 * on an edge keeps the edge's, and one in a corner keeps none.
 */
final class Slip {
  /** A projector this near to a diagonal one holds components, which costs nothing. */
  private static final double ALONG_AXES = 1e-12;

  /** By row: bit c is set if component c is held. */
  final byte[] held;

  /** w, by component and row. */
  final double[][] pistons;

  private final int dimension;
  private final Spaces spaces;
  private final Map<Integer, double[][]> projectors = new TreeMap<>();

  /** This rank's meetings of a node with a wall's face. */
  private final List<Contact> contacts = new ArrayList<>();

  /** The rows on a wall of any rank's, and each one's place in that list. */
  private final int[] rows;

  private final int[] places;

  private record Contact(
      int row, double[] normal, double[] area, double faceArea, Scenario.Wall wall) {}

  /** Collective. */
  Slip(Spaces spaces, Scenario scenario, List<BoundaryFace> faces, double[][] positions) {
    this.spaces = spaces;
    dimension = spaces.dimension();
    held = new byte[spaces.rows()];
    pistons = new double[dimension][spaces.rows()];
    double[] kinds = new double[spaces.rows()];
    for (BoundaryFace face : faces) {
      Scenario.Condition condition = scenario.on(face);
      int kind =
          condition instanceof Scenario.Fixed ? 2 : condition instanceof Scenario.Wall ? 1 : 0;
      Arrays.stream(face.rows()).forEach(row -> kinds[row] = Math.max(kinds[row], kind));
      if (condition instanceof Scenario.Wall wall) {
        touch(face, wall, face.gather(positions));
      }
    }
    spaces.shared().merge(kinds, Math::max);
    rows = IntStream.range(0, kinds.length).filter(row -> kinds[row] == 1).toArray();
    places = new int[kinds.length];
    for (int i = 0; i < rows.length; i++) {
      places[rows[i]] = i;
    }
    contacts.removeIf(contact -> kinds[contact.row()] != 1);
    for (int row = 0; row < held.length; row++) {
      held[row] = (byte) (kinds[row] == 2 ? (1 << dimension) - 1 : 0);
    }
    classify();
  }

  private void touch(BoundaryFace face, Scenario.Wall wall, double[][] points) {
    double[][] areas = face.areas(points);
    double faceArea = Arrays.stream(areas).mapToDouble(Small::norm).sum();
    for (int node = 0; node < areas.length; node++) {
      contacts.add(
          new Contact(
              face.rows()[node],
              Small.unit(face.normalAt(node, points)),
              areas[node],
              faceArea,
              wall));
    }
  }

  /** For each wall row, a quantity of its contacts on all ranks, folded from zero. Collective. */
  private double[] fold(
      ToDoubleFunction<Contact> quantity, java.util.function.DoubleBinaryOperator fold) {
    double[] byRow = new double[spaces.rows()];
    contacts.forEach(
        contact ->
            byRow[contact.row()] =
                fold.applyAsDouble(byRow[contact.row()], quantity.applyAsDouble(contact)));
    spaces.shared().merge(byRow, fold);
    return Arrays.stream(rows).mapToDouble(row -> byRow[row]).toArray();
  }

  private double[][] sum(Function<Contact, double[]> vector) {
    double[][] sums = new double[rows.length][dimension];
    for (int c = 0; c < dimension; c++) {
      int component = c;
      double[] values = fold(contact -> vector.apply(contact)[component], Double::sum);
      for (int i = 0; i < rows.length; i++) {
        sums[i][c] = values[i];
      }
    }
    return sums;
  }

  /** Σ n nᵀ for each wall row. */
  private double[][][] spreads() {
    double[][][] spreads = new double[rows.length][dimension][];
    for (int c = 0; c < dimension; c++) {
      int component = c;
      double[][] sums =
          sum(
              contact ->
                  Small.plus(new double[dimension], contact.normal()[component], contact.normal()));
      for (int i = 0; i < rows.length; i++) {
        spreads[i][c] = sums[i];
      }
    }
    return spreads;
  }

  private void classify() {
    double[][] means =
        Arrays.stream(sum(Contact::normal)).map(Small::unit).toArray(double[][]::new);
    double[][][] spreads = spreads();
    double[][] edges = Arrays.stream(spreads).map(Slip::thinnest).toArray(double[][]::new);
    double[] bent =
        fold(
            contact ->
                Math.cos(contact.wall().cornerAngle() / 2)
                    - Small.dot(contact.normal(), means[places[contact.row()]]),
            Math::max);
    double[] pointed =
        fold(
            contact ->
                Math.abs(Small.dot(contact.normal(), edges[places[contact.row()]]))
                    - Math.sin(contact.wall().cornerAngle() / 2),
            Math::max);
    double[][] areas = sum(Contact::area);
    double[] faceAreas = fold(Contact::faceArea, Double::sum);
    double[] counts = fold(_ -> 1, Double::sum);
    double[][] velocities = sum(contact -> contact.wall().velocity());
    double[][] pushes =
        sum(
            contact ->
                Small.plus(
                    new double[dimension],
                    Small.dot(contact.normal(), contact.wall().velocity()),
                    contact.normal()));
    for (int i = 0; i < rows.length; i++) {
      // A uniform pressure pushes along ∫ φ n dS, so that is the direction to hold. But at the
      // vertices of quadratic triangles the integral is next to nothing, and points anywhere.
      double[] area = Small.unit(areas[i]);
      boolean telling = Small.norm(areas[i]) > 1e-9 * faceAreas[i];
      double[][] projector = new double[dimension][dimension];
      if (bent[i] <= 1e-12) {
        double[] normal = telling && Math.abs(Small.dot(area, means[i])) > 0.95 ? area : means[i];
        projector = Small.matrix(dimension, (a, b) -> (a == b ? 1 : 0) - normal[a] * normal[b]);
      } else if (dimension == 3 && pointed[i] <= 1e-12) {
        double lean = Small.dot(area, edges[i]);
        double[] edge =
            Small.unit(Small.plus(edges[i], telling && Math.abs(lean) < 0.3 ? -lean : 0, area));
        projector = Small.matrix(dimension, (a, b) -> edge[a] * edge[b]);
      }
      keep(rows[i], projector);
      drive(
          rows[i],
          projector,
          spreads[i],
          pushes[i],
          Small.plus(new double[dimension], 1 / counts[i], velocities[i]));
    }
  }

  /** The direction most nearly perpendicular to all normals, by inverse iteration; or zero. */
  private static double[] thinnest(double[][] spread) {
    double[][] adjugate = Small.adjugate(spread);
    double[] direction =
        Arrays.stream(adjugate).max(Comparator.comparingDouble(Small::norm)).orElseThrow();
    if (Small.norm(direction) < 1e-9) {
      return new double[spread.length];
    }
    for (int pass = 0; pass < 20; pass++) {
      direction = Small.unit(Small.times(adjugate, direction));
    }
    return direction;
  }

  private void keep(int row, double[][] projector) {
    int bits = 0;
    for (int a = 0; a < dimension; a++) {
      bits |= projector[a][a] < 0.5 ? 1 << a : 0;
      for (int b = 0; b < a; b++) {
        if (Math.abs(projector[a][b]) > ALONG_AXES) {
          projectors.put(row, projector);
          return;
        }
      }
    }
    held[row] = (byte) bits;
  }

  /** The w among the held directions that best meets n · w = n · V on all the node's faces. */
  private void drive(int row, double[][] free, double[][] spread, double[] push, double[] mean) {
    double[][] bound = Small.matrix(dimension, (a, b) -> (a == b ? 1 : 0) - free[a][b]);
    // The small shift settles the directions that no normal has a part in, as at the tip of a slit.
    double[][] system =
        Small.matrix(
            dimension,
            (a, b) ->
                Small.dot(bound[a], Small.times(spread, bound[b]))
                    + free[a][b]
                    + (a == b ? 1e-13 : 0));
    double[] rest = Small.times(bound, Small.plus(push, -1, Small.times(spread, mean)));
    double[] w =
        Small.times(
            bound,
            Small.norm(rest) > 1e-12 * Small.norm(mean)
                ? Small.plus(mean, 1, Small.solve(system, rest))
                : mean);
    for (int c = 0; c < dimension; c++) {
      pistons[c][row] = projectors.containsKey(row) || ((held[row] >> c) & 1) != 0 ? w[c] : 0;
    }
  }

  /** v = P v + w, for a v whose held components are zero. */
  void impose(double[][] velocities) {
    projectors.forEach(
        (row, projector) -> {
          double[] free =
              Small.times(
                  projector,
                  Arrays.stream(velocities).mapToDouble(component -> component[row]).toArray());
          for (int c = 0; c < dimension; c++) {
            velocities[c][row] = free[c];
          }
        });
    Arrays.setAll(velocities, c -> Small.plus(velocities[c], 1, pistons[c]));
  }

  /** The projectors on the device, if any rank has one. Collective. */
  Optional<WallKernels> kernels(Machine machine) {
    if (machine.comm().max(projectors.size()) == 0) {
      return Optional.empty();
    }
    return Optional.of(
        machine
            .device()
            .wallKernels(
                projectors.keySet().stream().mapToInt(Integer::intValue).toArray(),
                projectors.values().stream()
                    .flatMap(Arrays::stream)
                    .flatMapToDouble(Arrays::stream)
                    .toArray()));
  }
}
