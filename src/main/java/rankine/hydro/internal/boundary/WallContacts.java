package rankine.hydro.internal.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.fem.BoundaryFace;
import rankine.fem.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.SharedRows;
import rankine.linalg.Small;

/**
 * Where nodes meet the faces of slip walls at t = 0. Results are by place in {@link #rows}, and
 * cover all ranks.
 */
final class WallContacts {
  private static final int WALL = 1;
  private static final int FIXED = 2;

  /** The rows on a wall of any rank's, but for the fixed ones. */
  final int[] rows;

  /** This rank's faces of walls. */
  final List<BoundaryFace> faces = new ArrayList<>();

  private final Spaces spaces;
  private final SharedRows shared;
  private final double[] kinds;
  private final List<Contact> contacts = new ArrayList<>();

  /**
   * One node of one face.
   *
   * @param normal of unit length
   * @param push the face's part of the node's normal
   */
  record Contact(int place, double[] normal, double[] push, Scenario.Wall wall) {}

  /** Collective. */
  WallContacts(
      Spaces spaces, Scenario scenario, List<BoundaryFace> boundary, double[][] positions) {
    this.spaces = spaces;
    kinds = new double[spaces.rows()];
    for (BoundaryFace face : boundary) {
      Scenario.Condition condition = scenario.on(face);
      int kind =
          condition instanceof Scenario.Fixed
              ? FIXED
              : condition instanceof Scenario.Wall ? WALL : 0;
      Arrays.stream(face.rows()).forEach(row -> kinds[row] = Math.max(kinds[row], kind));
    }
    spaces.shared().merge(kinds, Math::max);
    rows = IntStream.range(0, kinds.length).filter(row -> kinds[row] == WALL).toArray();
    shared = spaces.shared().among(rows);
    for (BoundaryFace face : boundary) {
      if (scenario.on(face) instanceof Scenario.Wall wall) {
        faces.add(face);
        touch(face, wall, face.gather(positions));
      }
    }
  }

  private void touch(BoundaryFace face, Scenario.Wall wall, double[][] points) {
    double[][] pushes = face.nodeNormals(points);
    for (int node = 0; node < pushes.length; node++) {
      int place = place(face.rows()[node]);
      if (place >= 0) {
        contacts.add(
            new Contact(place, Small.unit(face.normalAt(node, points)), pushes[node], wall));
      }
    }
  }

  /** Negative for a row that is not listed. */
  int place(int row) {
    return Arrays.binarySearch(rows, row);
  }

  boolean isFixed(int row) {
    return kinds[row] == FIXED;
  }

  /** Folds the ranks' copies of values by place. Collective. */
  void merge(double[] values, DoubleBinaryOperator fold) {
    shared.merge(values, fold);
  }

  /** A quantity of each row's contacts, folded from zero. Collective. */
  double[] fold(ToDoubleFunction<Contact> quantity, DoubleBinaryOperator fold) {
    double[] values = new double[rows.length];
    contacts.forEach(
        contact ->
            values[contact.place()] =
                fold.applyAsDouble(values[contact.place()], quantity.applyAsDouble(contact)));
    merge(values, fold);
    return values;
  }

  /** Collective. */
  double[][] sum(Function<Contact, double[]> vector) {
    double[][] sums = new double[rows.length][spaces.dimension()];
    for (int c = 0; c < spaces.dimension(); c++) {
      int component = c;
      double[] values = fold(contact -> vector.apply(contact)[component], Double::sum);
      for (int i = 0; i < rows.length; i++) {
        sums[i][c] = values[i];
      }
    }
    return sums;
  }

  /** Σ n nᵀ. Collective. */
  double[][][] spreads() {
    double[][][] spreads = new double[rows.length][spaces.dimension()][];
    for (int c = 0; c < spaces.dimension(); c++) {
      int component = c;
      double[][] sums = sum(contact -> Small.scaled(contact.normal()[component], contact.normal()));
      for (int i = 0; i < rows.length; i++) {
        spreads[i][c] = sums[i];
      }
    }
    return spreads;
  }
}
