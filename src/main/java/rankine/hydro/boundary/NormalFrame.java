package rankine.hydro.boundary;

import java.util.Arrays;
import rankine.device.expr.Expr;

/**
 * An orthonormal basis of a node's normals, by Gram and Schmidt. A side that the node lacks has the
 * normal zero.
 *
 * @param units by side and component, as are the normals
 */
record NormalFrame(Expr[][] normals, Expr[][] units) {
  private static final Expr TINY = Expr.of(1e-150);

  static NormalFrame of(Expr[][] normals) {
    Expr[][] units = new Expr[normals.length][];
    for (int side = 0; side < units.length; side++) {
      units[side] =
          side == 0 ? normals[0] : unit(tangential(Arrays.copyOf(units, side), normals[side]));
    }
    return new NormalFrame(normals, units);
  }

  /** Zero stays zero. */
  static Expr[] unit(Expr[] vector) {
    Expr scale = Expr.ONE.over(Expr.dot(vector, vector).sqrt().max(TINY));
    return Expr.vector(vector.length, c -> vector[c].times(scale));
  }

  /** P v, for the projector P = I - Σ u uᵀ. */
  static Expr[] tangential(Expr[][] units, Expr[] vector) {
    Expr[] rest = vector;
    for (Expr[] unit : units) {
      rest = Expr.axpy(Expr.dot(rest, unit).negate(), unit, rest);
    }
    return rest;
  }

  /** P, by rows. */
  Expr[] projector() {
    int size = normals[0].length;
    return Expr.vector(
        size * size,
        k ->
            Arrays.stream(units)
                .map(
                    unit ->
                        unit[Math.min(k / size, k % size)].times(
                            unit[Math.max(k / size, k % size)]))
                .reduce(Expr.of(k / size == k % size ? 1 : 0), Expr::minus));
  }

  /** The shortest vector that has these products with the normals. */
  Expr[] shortest(Expr[] products) {
    Expr[] sum = Expr.vector(normals[0].length, _ -> Expr.ZERO);
    for (int side = 0; side < units.length; side++) {
      Expr lacking = products[side].minus(Expr.dot(normals[side], sum));
      sum =
          Expr.axpy(
              side == 0 ? lacking : lacking.over(Expr.dot(normals[side], units[side]).max(TINY)),
              units[side],
              sum);
    }
    return sum;
  }
}
