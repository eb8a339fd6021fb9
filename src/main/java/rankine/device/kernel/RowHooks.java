package rankine.device.kernel;

import rankine.device.expr.Expr;

/**
 * An iteration's work on vectors, as formulas for one component of one row. An operator evaluates
 * them just before it first reads a row and just after it last adds to it, while the row is in
 * cache, so an iteration passes over memory once. The operator knows nothing of the method.
 */
public interface RowHooks {
  /** The work vector that the operator reads. */
  int INPUT = 0;

  /** The work vector that the operator adds to; {@link #before} must clear it. */
  int OUTPUT = 1;

  /** The work vector that holds the right-hand side at the start, and the result at the end. */
  int GIVEN = 2;

  int vectors();

  /** The numbers that each component has for {@link #before}. */
  int scalars();

  /** The forms of {@link #before}. The first sweep takes form 0. */
  int forms();

  /** Changes the row's values before a sweep. */
  void before(int form, Expr[] row, Expr diagonal, Expr[] scalars);

  /** After a sweep: pairs of factors, whose products are summed over the rows of all ranks. */
  Expr[][] after(Expr[] row, Expr diagonal);

  /** The row's result after the last sweep. */
  Expr result(Expr[] row, Expr diagonal, Expr[] scalars);
}
