package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;
import rankine.linalg.exchange.SharedRows;

/**
 * Where nodes meet the faces of slip walls at t = 0. Results are by place in {@link #rows}, and
 * cover all ranks.
 */
final class WallContacts {
  private static final int WALL = 1;
  private static final int FIXED = 2;

  /** A wall that meets the axis at any angle above round-off makes a corner with it. */
  private static final double AXIS_ANGLE = 0;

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
   * @param wall with the velocity that never changes
   * @param piston the face's tag if its velocity is a formula, else 0
   */
  record Contact(int place, double[] normal, double[] push, Scenario.Wall wall, int piston) {}

  /** Collective. */
  WallContacts(Spaces spaces, Scenario scenario, AxisNodes axis, double[][] positions) {
    this.spaces = spaces;
    kinds = new double[spaces.rows()];
    axis.rows.stream().forEach(row -> kinds[row] = WALL);
    for (BoundaryFace face : axis.faces) {
      Scenario.Condition condition = scenario.on(face);
      int kind =
          condition instanceof Scenario.Fixed
              ? FIXED
              : condition instanceof Scenario.Wall || condition instanceof Scenario.Piston
                  ? WALL
                  : 0;
      Arrays.stream(face.rows()).forEach(row -> kinds[row] = Math.max(kinds[row], kind));
    }
    spaces.shared().merge(kinds, Math::max);
    rows = IntStream.range(0, kinds.length).filter(row -> kinds[row] == WALL).toArray();
    shared = spaces.shared().among(rows);
    for (BoundaryFace face : axis.faces) {
      if (scenario.on(face) instanceof Scenario.Wall wall) {
        faces.add(face);
        touch(face, wall, 0, face.gather(positions));
      } else if (scenario.on(face) instanceof Scenario.Piston piston) {
        faces.add(face);
        touch(face, atRest(piston.cornerAngle()), face.tag(), face.gather(positions));
      }
    }
    axis.rows.stream()
        .filter(row -> row < axis.owned && place(row) >= 0)
        .forEach(
            row ->
                contacts.add(
                    new Contact(place(row), axis.normal, axis.normal, atRest(AXIS_ANGLE), 0)));
  }

  private Scenario.Wall atRest(double cornerAngle) {
    return new Scenario.Wall(new double[spaces.dimension()], cornerAngle);
  }

  private void touch(BoundaryFace face, Scenario.Wall wall, int piston, double[][] points) {
    double[][] pushes = face.nodeNormals(points);
    for (int node = 0; node < pushes.length; node++) {
      int place = place(face.rows()[node]);
      if (place >= 0) {
        contacts.add(
            new Contact(
                place,
                SmallMatrices.unit(face.normalAt(node, points)),
                pushes[node],
                wall,
                piston));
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

  /** Σ n nᵀ over some of the contacts. Collective. */
  double[][][] spreads(Predicate<Contact> chosen) {
    double[][][] spreads = new double[rows.length][spaces.dimension()][];
    for (int c = 0; c < spaces.dimension(); c++) {
      int component = c;
      double[][] sums =
          sum(
              contact ->
                  SmallMatrices.scaled(
                      chosen.test(contact) ? contact.normal()[component] : 0, contact.normal()));
      for (int i = 0; i < rows.length; i++) {
        spreads[i][c] = sums[i];
      }
    }
    return spreads;
  }
}
