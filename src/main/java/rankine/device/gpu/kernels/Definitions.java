package rankine.device.gpu.kernels;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import rankine.device.expr.Program;
import rankine.device.kernel.LineMatrix;
import rankine.support.Text;

/** Prints constants, matrices and the point function as CUDA C. */
final class Definitions {
  private final StringBuilder text = new StringBuilder();

  Definitions integer(String name, int value) {
    text.append("constexpr int ").append(name).append(" = ").append(value).append(";\n");
    return this;
  }

  /** Defines a constant, with the digits that give the same double back. */
  Definitions real(String name, double value) {
    text.append("constexpr double ").append(name).append(" = ").append(value).append(";\n");
    return this;
  }

  Definitions array(String name, double[] values) {
    return numbers("__device__ const double ", name, values);
  }

  /** An array in constant memory, for places that neighbouring threads share. */
  Definitions table(String name, double[] values) {
    return numbers("__constant__ double ", name, values);
  }

  private Definitions numbers(String type, String name, double[] values) {
    text.append(type).append(name).append("[] = {");
    for (double value : values) {
      text.append(value).append(", ");
    }
    text.append("};\n");
    return this;
  }

  /**
   * A type. Its at() makes entries at constant places immediate operands, and lookUp() serves other
   * places.
   */
  Definitions matrix(String name, LineMatrix matrix) {
    array(name + "_ENTRIES", matrix.entries()).table(name + "_TABLE", matrix.entries());
    text.append(
        Text.format(
            """
            struct %1$s {
              static constexpr int ROWS = %2$d, COLUMNS = %3$d, SIGN = %4$d;
              static DEVICE double at(int i, int j) { return %1$s_ENTRIES[i * COLUMNS + j]; }
              static DEVICE double lookUp(int i, int j) { return %1$s_TABLE[i * COLUMNS + j]; }
            };
            """,
            name, matrix.rows(), matrix.columns(), matrix.sign()));
    return this;
  }

  /** A macro that applies another to each row. */
  Definitions list(String name, List<List<Integer>> rows) {
    text.append("#define ").append(name).append("(EACH)");
    for (List<Integer> row : rows) {
      text.append(
          row.stream().map(String::valueOf).collect(Collectors.joining(", ", " EACH(", ")")));
    }
    text.append('\n');
    return this;
  }

  Definitions function(String name, Program program) {
    text.append("DEVICE void ").append(name).append("(const double* in, double* out) {\n");
    for (int i = 0; i < program.steps().size(); i++) {
      text.append("  const double v")
          .append(i)
          .append(" = ")
          .append(expression(program.steps().get(i)))
          .append(";\n");
    }
    for (int i = 0; i < program.outputs().size(); i++) {
      text.append("  out[")
          .append(i)
          .append("] = v")
          .append(program.outputs().get(i))
          .append(";\n");
    }
    text.append("}\n");
    return this;
  }

  private static String expression(Program.Step step) {
    IntFunction<String> v = k -> "v" + step.operands().get(k);
    return switch (step.op()) {
      case CONSTANT ->
          Double.isFinite(step.value())
              ? Double.toString(step.value())
              : "__longlong_as_double(" + Double.doubleToLongBits(step.value()) + "LL)";
      case INPUT -> "in[" + step.input() + "]";
      case ADD -> v.apply(0) + " + " + v.apply(1);
      case SUBTRACT -> v.apply(0) + " - " + v.apply(1);
      case MULTIPLY -> v.apply(0) + " * " + v.apply(1);
      case DIVIDE -> "quotient(" + v.apply(0) + ", " + v.apply(1) + ")";
      case FMA -> "fma(" + v.apply(0) + ", " + v.apply(1) + ", " + v.apply(2) + ")";
      case NEGATE -> "-" + v.apply(0);
      case ABS -> "fabs(" + v.apply(0) + ")";
      case SQRT -> "root(" + v.apply(0) + ")";
      case TO_EXPONENT -> "__hiloint2double(__double2loint(" + v.apply(0) + ") << 20, 0)";
      case FROM_EXPONENT ->
          "__hiloint2double(0x43300000, (unsigned)__double2hiint(" + v.apply(0) + ") >> 20)";
      case IF_LESS -> v.apply(0) + " < " + v.apply(1) + " ? " + v.apply(2) + " : " + v.apply(3);
    };
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
