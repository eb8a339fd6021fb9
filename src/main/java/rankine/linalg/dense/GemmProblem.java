package rankine.linalg.dense;

import rankine.device.Precision;
import rankine.support.BadInputException;

/** The shape of a product: op(A) is m × k and op(B) is k × n. */
public record GemmProblem(
    Triple sizes, boolean transposeA, boolean transposeB, Precision precision) {
  private static final double MOST_ENTRIES = 0x1p56;

  public GemmProblem {
    if (sizes.m() < 0 || sizes.n() < 0 || sizes.k() < 0 || entries(sizes) > MOST_ENTRIES) {
      throw new BadInputException(
          "a product of %s is not possible. Give sizes from 0 up, with at most 2^56 entries in all.",
          sizes);
    }
  }

  private static double entries(Triple sizes) {
    return (double) sizes.m() * (double) sizes.k()
        + (double) sizes.n() * (double) (sizes.m() + sizes.k());
  }

  /** The bytes of A, B and C together. */
  public double operandBytes() {
    return entries(sizes) * precision.bytes();
  }

  /** The axis along which the rows of a matrix, as stored, are numbered. */
  Axis rowAxis(Operand operand) {
    return switch (operand) {
      case A -> transposeA ? Axis.K : Axis.M;
      case B -> transposeB ? Axis.N : Axis.K;
      case C -> Axis.M;
    };
  }

  Axis columnAxis(Operand operand) {
    return switch (operand) {
      case A -> transposeA ? Axis.M : Axis.K;
      case B -> transposeB ? Axis.K : Axis.N;
      case C -> Axis.N;
    };
  }

  /** The rows of a matrix as stored. */
  public long rows(Operand operand) {
    return sizes.get(rowAxis(operand));
  }

  public long columns(Operand operand) {
    return sizes.get(columnAxis(operand));
  }
}
