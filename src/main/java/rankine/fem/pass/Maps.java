package rankine.fem.pass;

import java.util.Arrays;
import java.util.List;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.linalg.DenseMatrix;

/** Applies the maps of any element within a pass. */
public final class Maps {
  /** A factor with more entries than this is read from a table, and not spelled out in the code. */
  private static final int MOST_SPELLED = 2048;

  private Maps() {}

  /** The shape of a map's argument, with so many fields. */
  public static int[] columns(ZoneMap map, int fields) {
    int[] shape = {1, 1, 1, fields};
    for (int axis = 0; axis < map.factors().size(); axis++) {
      shape[axis] = map.factors().get(axis).columns();
    }
    return shape;
  }

  /** The shape of a map's result, with so many fields. */
  public static int[] rows(ZoneMap map, int fields) {
    return columns(map.transposed(), fields);
  }

  /** Factor by factor, to each field. */
  public static Tensor apply(PassBuilder pass, ZoneMap map, Tensor tensor) {
    Tensor result = tensor;
    for (int axis = 0; axis < map.factors().size(); axis++) {
      DenseMatrix factor = map.factors().get(axis);
      if (map.factors().size() == 1 && factor.entries().length > MOST_SPELLED) {
        result = byTable(pass, factor, result);
      } else if (!factor.isIdentity()) {
        result = along(pass, axis, factor, result);
      }
    }
    return result;
  }

  private static Tensor along(PassBuilder pass, int axis, DenseMatrix factor, Tensor tensor) {
    return pass.mapLines(axis, at -> List.<Expr[]>of(product(factor, at.line(tensor, axis))))
        .getFirst();
  }

  public static Expr[] product(DenseMatrix matrix, Expr[] line) {
    Expr[] sums = new Expr[matrix.rows()];
    Arrays.fill(sums, Expr.ZERO);
    // The shorter of the two lines stays in registers.
    boolean byColumn = sums.length < line.length;
    for (int k = 0; k < sums.length * line.length; k++) {
      int i = byColumn ? k % sums.length : k / line.length;
      int j = byColumn ? k / sums.length : k % line.length;
      sums[i] = line[j].fma(matrix.at(i, j), sums[i]);
    }
    return sums;
  }

  /** An iteration for each row of the matrix. */
  private static Tensor byTable(PassBuilder pass, DenseMatrix matrix, Tensor tensor) {
    Tensor table = table(pass, matrix);
    return pass.map(at -> Expr.dot(at.fields(table), at.line(tensor, 0)));
  }

  /** A matrix as constants, with its rows along the first axis and its columns as fields. */
  public static Tensor table(PassBuilder pass, DenseMatrix matrix) {
    return pass.constant(
        matrix.transposed().entries(), new int[] {matrix.rows(), 1, 1, matrix.columns()});
  }
}
