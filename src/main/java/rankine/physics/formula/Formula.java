package rankine.physics.formula;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.device.expr.Expr;

/**
 * Arithmetic in numbered variables, as a list of steps in which each distinct value stands once. It
 * needs no recursion however deep the text's brackets are.
 */
public final class Formula implements ToDoubleFunction<double[]> {
  private static final int NONE = -1;

  private final Step[] steps;

  /**
   * An operation on earlier steps; or without one, a variable or else a constant.
   *
   * @param uses bit k is set if the value depends on variable k
   */
  private record Step(
      @Nullable Operation operation,
      int a,
      int b,
      int c,
      int variable,
      double constant,
      int uses) {}

  /** Collects steps. Each method returns the number of the step that has its value. */
  public static final class Builder {
    private final List<Step> steps = new ArrayList<>();
    private final Map<Step, Integer> numbers = new HashMap<>();

    public int constant(double value) {
      return add(new Step(null, 0, 0, 0, NONE, value, 0));
    }

    public int variable(int number) {
      return add(new Step(null, 0, 0, 0, number, 0, 1 << number));
    }

    /** An operation on constants is done at once. */
    public int apply(Operation operation, int... arguments) {
      int[] all = new int[3];
      Arrays.setAll(all, k -> arguments[Math.min(k, arguments.length - 1)]);
      Step a = steps.get(all[0]);
      Step b = steps.get(all[1]);
      Step c = steps.get(all[2]);
      int uses = a.uses | b.uses | c.uses;
      return uses == 0
          ? constant(operation.apply(a.constant, b.constant, c.constant))
          : add(new Step(operation, all[0], all[1], all[2], NONE, 0, uses));
    }

    private int add(Step step) {
      return numbers.computeIfAbsent(
          step,
          _ -> {
            steps.add(step);
            return steps.size() - 1;
          });
    }

    /** The formula of one step's value. */
    public Formula build(int result) {
      return new Formula(steps.toArray(Step[]::new), result);
    }
  }

  /** Keeps the steps that the result needs. */
  private Formula(Step[] all, int result) {
    BitSet needed = new BitSet();
    needed.set(result);
    for (int k = result; k >= 0; k = needed.previousSetBit(k - 1)) {
      if (all[k].operation != null) {
        IntStream.of(all[k].a, all[k].b, all[k].c).forEach(needed::set);
      }
    }
    int[] places = new int[result + 1];
    steps = new Step[needed.cardinality()];
    for (int k = needed.nextSetBit(0), place = 0; k >= 0; k = needed.nextSetBit(k + 1)) {
      Step step = all[k];
      places[k] = place;
      steps[place++] =
          new Step(
              step.operation,
              places[step.a],
              places[step.b],
              places[step.c],
              step.variable,
              step.constant,
              step.uses);
    }
  }

  public static Formula of(double constant) {
    Builder builder = new Builder();
    return builder.build(builder.constant(constant));
  }

  /** Bit k is set if it depends on variable k. */
  public int uses() {
    return steps[steps.length - 1].uses;
  }

  /** Its largest parts that depend on that variable alone; itself, if it does. */
  public List<Formula> partsIn(int variable) {
    int alone = 1 << variable;
    if (uses() == alone) {
      return List.of(this);
    }
    return Arrays.stream(steps)
        .filter(step -> step.operation != null && step.uses != alone)
        .flatMapToInt(step -> IntStream.of(step.a, step.b, step.c))
        .distinct()
        .filter(part -> steps[part].uses == alone)
        .mapToObj(part -> new Formula(steps, part))
        .toList();
  }

  /**
   * Its parts that depend on that variable and on earlier ones, but on no later one, and that are
   * no sums or products; the last so many.
   */
  public List<Formula> curvedPartsIn(int variable, int most) {
    Set<Operation> plain =
        EnumSet.of(
            Operation.PLUS,
            Operation.NEGATE,
            Operation.ADD,
            Operation.SUBTRACT,
            Operation.MULTIPLY);
    return IntStream.iterate(steps.length - 1, k -> k >= 0, k -> k - 1)
        .filter(k -> steps[k].uses >> variable == 1 && steps[k].uses != 1 << variable)
        .filter(k -> !plain.contains(steps[k].operation))
        .limit(most)
        .mapToObj(part -> new Formula(steps, part))
        .toList();
  }

  @Override
  public double applyAsDouble(double[] variables) {
    double[] values = new double[steps.length];
    for (int k = 0; k < values.length; k++) {
      Step step = steps[k];
      values[k] =
          step.operation != null
              ? step.operation.apply(values[step.a], values[step.b], values[step.c])
              : step.variable == NONE ? step.constant : variables[step.variable];
    }
    return values[values.length - 1];
  }

  /** Bounds on its value for all variables within these. */
  public Interval bounds(Interval... variables) {
    Interval[] values = new Interval[steps.length];
    for (int k = 0; k < values.length; k++) {
      Step step = steps[k];
      values[k] =
          step.operation != null
              ? step.operation.apply(values[step.a], values[step.b], values[step.c])
              : step.variable == NONE ? Interval.of(step.constant) : variables[step.variable];
    }
    return values[values.length - 1];
  }

  /** Its value as the kernels compute it. */
  public Expr expr(Expr... variables) {
    return expr(false, variables);
  }

  /** The same to about 13 digits, for a formula that each point evaluates several times. */
  public Expr roughExpr(Expr... variables) {
    return expr(true, variables);
  }

  private Expr expr(boolean isRough, Expr[] variables) {
    Expr[] values = new Expr[steps.length];
    for (int k = 0; k < values.length; k++) {
      Step step = steps[k];
      double known = steps[step.b].uses == 0 ? steps[step.b].constant : Double.NaN;
      if (step.operation == null) {
        values[k] = step.variable == NONE ? Expr.of(step.constant) : variables[step.variable];
      } else if (isRough) {
        values[k] =
            step.operation.applyRoughly(values[step.a], values[step.b], values[step.c], known);
      } else {
        values[k] = step.operation.apply(values[step.a], values[step.b], values[step.c], known);
      }
    }
    return values[values.length - 1];
  }
}
