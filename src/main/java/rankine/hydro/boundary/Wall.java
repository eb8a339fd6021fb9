package rankine.hydro.boundary;

import rankine.device.expr.Expr;
import rankine.linalg.SmallMatrices;

/**
 * A rigid plane without friction, which free surfaces may strike and leave.
 *
 * @param where its place in the case file, for messages
 * @param normal of unit length, toward the side that the material may be on
 */
public record Wall(String where, double[] point, double[] normal) {
  /** How far a place lies beyond it; negative on the allowed side. */
  public double depth(double[] place) {
    return SmallMatrices.dot(SmallMatrices.plus(point, -1, place), normal);
  }

  /** The same, for a kernel. */
  public Expr depth(Expr[] place) {
    return Expr.dot(
        Expr.vector(place.length, c -> Expr.of(point[c]).minus(place[c])),
        Expr.vector(place.length, c -> Expr.of(normal[c])));
  }
}
