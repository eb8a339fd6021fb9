package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import rankine.linalg.SmallMatrices;

/**
 * A node of a wall. It has a side for each direction in which it is held: one on a smooth wall, two
 * on an edge in 3D, and one for each axis in a corner.
 */
record WallNode(int row, List<Side> sides, boolean isCorner, boolean isDriven) {
  /** Normals that are independent by less than this count as parallel. */
  private static final double PARALLEL = 1e-3;

  private static final double ROUND_OFF = 1e-12;

  /**
   * One face at the node, or the axis.
   *
   * @param normal of unit length
   * @param push the face's part of the direction in which a uniform pressure pushes the node
   */
  record Contact(double[] normal, double[] push, BoundaryCondition condition) {}

  /** The faces that hold the node along one unit normal. The wall there has their mean velocity. */
  record Side(double[] normal, List<Contact> contacts) {
    /** Along the sum of their pushes, or else of their normals. */
    static Side of(List<Contact> contacts, boolean alongPush) {
      double[] sum = new double[contacts.getFirst().normal.length];
      for (Contact contact : contacts) {
        for (int c = 0; c < sum.length; c++) {
          sum[c] += (alongPush ? contact.push : contact.normal)[c];
        }
      }
      return new Side(SmallMatrices.unit(sum), contacts);
    }

    /** The share of its faces that have that condition. */
    double share(BoundaryCondition condition) {
      return (double) contacts.stream().filter(contact -> contact.condition == condition).count()
          / contacts.size();
    }

    boolean isDriven() {
      for (Contact contact : contacts) {
        if (!contact.condition.velocity().isEmpty()) {
          return true;
        }
      }
      return false;
    }
  }

  private WallNode(int row, List<Side> sides) {
    this(row, sides, sides.size() == sides.getFirst().normal.length, anyDriven(sides));
  }

  private static boolean anyDriven(List<Side> sides) {
    for (Side side : sides) {
      if (side.isDriven()) {
        return true;
      }
    }
    return false;
  }

  static WallNode of(int row, List<Contact> contacts) {
    double[] mean = Side.of(contacts, /* alongPush= */ false).normal;
    boolean isSmooth = true;
    for (Contact contact : contacts) {
      double least = Math.cos(contact.condition.cornerAngle() / 2) - ROUND_OFF;
      isSmooth &= SmallMatrices.dot(contact.normal, mean) >= least;
    }
    if (isSmooth) {
      return new WallNode(row, List.of(Side.of(contacts, /* alongPush= */ true)));
    }
    double[] edge = mean.length == 3 ? thinnest(contacts) : new double[mean.length];
    if (SmallMatrices.norm(edge) > 0
        && contacts.stream()
            .allMatch(
                contact ->
                    Math.abs(SmallMatrices.dot(contact.normal, edge))
                        <= Math.sin(contact.condition.cornerAngle() / 2) + ROUND_OFF)) {
      double[] across = SmallMatrices.cross(edge, mean);
      Map<Boolean, List<Contact>> halves =
          contacts.stream()
              .collect(
                  Collectors.partitioningBy(
                      contact -> SmallMatrices.dot(contact.normal, across) > 0));
      if (halves.values().stream().noneMatch(List::isEmpty)) {
        return new WallNode(
            row,
            halves.values().stream().map(half -> Side.of(half, /* alongPush= */ true)).toList());
      }
    }
    return new WallNode(row, corner(contacts));
  }

  /** The direction most nearly perpendicular to all normals, by inverse iteration; or zero. */
  private static double[] thinnest(List<Contact> contacts) {
    double[][] adjugate =
        SmallMatrices.adjugate(
            SmallMatrices.matrix(
                3,
                (a, b) ->
                    contacts.stream()
                        .mapToDouble(contact -> contact.normal[a] * contact.normal[b])
                        .sum()));
    double[] direction =
        Arrays.stream(adjugate).max(Comparator.comparingDouble(SmallMatrices::norm)).orElseThrow();
    if (SmallMatrices.norm(direction) < 1e-9) {
      return new double[3];
    }
    for (int pass = 0; pass < 20; pass++) {
      direction = SmallMatrices.unit(SmallMatrices.times(adjugate, direction));
    }
    return direction;
  }

  /**
   * The most independent groups of faces, with pistons first. Where those do not span the space, as
   * at the tip of a slit, axes with the mean velocity of all faces complete them.
   */
  private static List<Side> corner(List<Contact> contacts) {
    int dimension = contacts.getFirst().normal.length;
    List<Side> groups = groups(contacts);
    List<Side> axes =
        Arrays.stream(SmallMatrices.matrix(dimension, (a, b) -> a == b ? 1 : 0))
            .map(axis -> new Side(axis, contacts))
            .toList();
    List<Side> sides = new ArrayList<>();
    List<double[]> basis = new ArrayList<>();
    for (List<Side> candidates :
        List.of(groups.stream().filter(Side::isDriven).toList(), groups, axes)) {
      while (sides.size() < dimension && !candidates.isEmpty()) {
        Side best =
            Collections.max(
                candidates,
                Comparator.comparingDouble(side -> SmallMatrices.norm(beyond(basis, side.normal))));
        double[] fresh = beyond(basis, best.normal);
        if (SmallMatrices.norm(fresh) < PARALLEL) {
          break;
        }
        sides.add(best);
        basis.add(SmallMatrices.unit(fresh));
      }
    }
    return sides;
  }

  private static List<Side> groups(List<Contact> contacts) {
    List<List<Contact>> groups = new ArrayList<>();
    for (Contact contact : contacts) {
      Optional<List<Contact>> near =
          groups.stream()
              .filter(
                  group ->
                      SmallMatrices.dot(group.getFirst().normal, contact.normal)
                          >= Math.cos(
                                  Math.min(
                                      group.getFirst().condition.cornerAngle(),
                                      contact.condition.cornerAngle()))
                              - ROUND_OFF)
              .findFirst();
      near.ifPresentOrElse(
          group -> group.add(contact), () -> groups.add(new ArrayList<>(List.of(contact))));
    }
    return groups.stream().map(group -> Side.of(group, /* alongPush= */ false)).toList();
  }

  /** What is left of a vector beyond an orthonormal basis. */
  private static double[] beyond(List<double[]> basis, double[] vector) {
    double[] rest = vector;
    for (double[] unit : basis) {
      rest = SmallMatrices.plus(rest, -SmallMatrices.dot(rest, unit), unit);
    }
    return rest;
  }

  /** The side on which a face with this normal lies. */
  int sideOf(double[] normal) {
    int best = 0;
    for (int side = 1; side < sides.size(); side++) {
      best =
          SmallMatrices.dot(sides.get(side).normal, normal)
                  > SmallMatrices.dot(sides.get(best).normal, normal)
              ? side
              : best;
    }
    return best;
  }
}
