package rankine.device.expr;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Expressions as straight-line code, with each distinct value computed once and nothing unused.
 *
 * @param outputs the step that yields each result
 */
public record Program(List<Step> steps, List<Integer> outputs) {
  /**
   * One operation.
   *
   * @param value a constant's value, or an input's number
   * @param operands earlier steps
   */
  public record Step(Op op, double value, List<Integer> operands) {
    public int input() {
      return (int) value;
    }

    public boolean isLeaf() {
      return operands.isEmpty();
    }
  }

  public static Program of(List<Expr> results) {
    IdentityHashMap<Expr, Integer> numbers = new IdentityHashMap<>();
    Map<Step, Integer> distinct = new LinkedHashMap<>();
    for (Expr expr : Expr.inOrderOfBirth(results, each -> each.operands)) {
      Step step = new Step(expr.op, expr.value, numbersOf(expr.operands, numbers));
      distinct.putIfAbsent(step, distinct.size());
      numbers.put(expr, distinct.get(step));
    }
    return new Program(List.copyOf(distinct.keySet()), numbersOf(results, numbers));
  }

  private static List<Integer> numbersOf(List<Expr> exprs, IdentityHashMap<Expr, Integer> numbers) {
    List<Integer> found = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      found.add(numbers.get(expr));
    }
    return found;
  }

  /** Whether any input from {@code first} up to {@code first + count} is used. */
  public boolean reads(int first, int count) {
    return steps.stream()
        .anyMatch(
            step -> step.op() == Op.INPUT && step.input() >= first && step.input() < first + count);
  }

  /** The arithmetic operations, constants and inputs left out. */
  public int operationCount() {
    return (int) steps.stream().filter(step -> !step.isLeaf()).count();
  }

  /** A step that is no input as an expression again, given its operands' expressions. */
  public Expr rebuild(int number, IntFunction<Expr> operand) {
    Step step = steps.get(number);
    return step.op() == Op.CONSTANT
        ? Expr.of(step.value())
        : Expr.apply(step.op(), step.operands().stream().map(operand::apply).toArray(Expr[]::new));
  }

  /** The results as expressions again, with these in place of the inputs. */
  public List<Expr> apply(IntFunction<Expr> input) {
    Expr[] values = new Expr[steps.size()];
    for (int i = 0; i < values.length; i++) {
      Step step = steps.get(i);
      values[i] = step.op() == Op.INPUT ? input.apply(step.input()) : rebuild(i, k -> values[k]);
    }
    return outputs.stream().map(step -> values[step]).toList();
  }

  /** The plain reference: the results for one set of inputs. */
  public double[] evaluate(double... inputs) {
    double[] values = new double[steps.size()];
    double[] in = new double[4];
    for (int i = 0; i < values.length; i++) {
      Step step = steps.get(i);
      for (int k = 0; k < step.operands().size(); k++) {
        in[k] = values[step.operands().get(k)];
      }
      values[i] =
          switch (step.op()) {
            case CONSTANT -> step.value();
            case INPUT -> inputs[step.input()];
            case ADD -> in[0] + in[1];
            case SUBTRACT -> in[0] - in[1];
            case MULTIPLY -> in[0] * in[1];
            case DIVIDE -> in[0] / in[1];
            case FMA -> Math.fma(in[0], in[1], in[2]);
            case NEGATE -> -in[0];
            case ABS -> Math.abs(in[0]);
            case SQRT -> Math.sqrt(in[0]);
            case IF_LESS -> in[0] < in[1] ? in[2] : in[3];
            case TO_EXPONENT -> Op.toExponent(in[0]);
            case FROM_EXPONENT -> Op.fromExponent(in[0]);
          };
    }
    double[] results = new double[outputs.size()];
    for (int k = 0; k < results.length; k++) {
      results[k] = values[outputs.get(k)];
    }
    return results;
  }
}
