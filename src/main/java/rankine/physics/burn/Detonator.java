package rankine.physics.burn;

import java.util.Optional;
import java.util.function.UnaryOperator;
import rankine.device.expr.Expr;

/**
 * A point from which a detonation starts, or a plane through it.
 *
 * @param where its place in the case file, for messages
 * @param normal of unit length, for a plane
 * @param through whether its rays may leave the explosive on their way
 */
public record Detonator(
    String where, double[] position, double time, Optional<double[]> normal, boolean through) {

  /** The shortest way from it to a place. On a periodic mesh, an offset has a nearest image. */
  Expr[] ray(Expr[] place, UnaryOperator<Expr[]> nearestImage) {
    Expr[] offset = nearestImage.apply(Expr.vector(place.length, c -> place[c].plus(-position[c])));
    if (normal.isEmpty()) {
      return offset;
    }
    Expr[] direction = Expr.vector(place.length, c -> Expr.of(normal.get()[c]));
    Expr distance = Expr.dot(offset, direction);
    return Expr.vector(place.length, c -> direction[c].times(distance));
  }
}
