package rankine.physics;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.device.expr.Expr;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointFunctionBuilder;
import rankine.device.kernel.StateFields;

/**
 * The equations of state of one run, and their place among the zone parameters: a law's constants
 * in turn, around {@link PointPhysics#LENGTH}; and last, if there are several laws, which one
 * holds.
 */
public record ZoneLaws(List<EquationOfState> laws) {
  public static final ZoneLaws IDEAL_GAS = new ZoneLaws(List.of(EquationOfState.IDEAL_GAS));

  private int mostConstants() {
    return Math.max(1, laws.stream().mapToInt(law -> law.constants().size()).max().orElseThrow());
  }

  /** How many parameters a zone carries. */
  public int parameters() {
    return place(mostConstants()) + (laws.size() > 1 ? 1 : 0);
  }

  /** The field that holds them. */
  public PointField field() {
    return StateFields.parameters(parameters());
  }

  private static int place(int constant) {
    return constant < PointPhysics.LENGTH ? constant : constant + 1;
  }

  /** The parameters of a zone of that material and initial length. */
  public double[] parameters(Material material, double length) {
    double[] parameters = new double[parameters()];
    parameters[parameters.length - 1] = laws.indexOf(material.law());
    for (int constant = 0; constant < material.law().constants().size(); constant++) {
      parameters[place(constant)] = material.constant(constant);
    }
    parameters[PointPhysics.LENGTH] = length;
    return parameters;
  }

  Expr[] constants(PointFunctionBuilder point) {
    return IntStream.range(0, mostConstants())
        .mapToObj(constant -> point.value(field(), place(constant)))
        .toArray(Expr[]::new);
  }

  /**
   * A quantity by the zone's own law. All laws are evaluated, as the lanes of a batch may differ.
   */
  Expr select(PointFunctionBuilder point, Function<EquationOfState, Expr> quantity) {
    Expr chosen = quantity.apply(laws.getFirst());
    for (int law = 1; law < laws.size(); law++) {
      chosen =
          Expr.ifLess(
              point.value(field(), parameters() - 1),
              Expr.of(law),
              chosen,
              quantity.apply(laws.get(law)));
    }
    return chosen;
  }

  /** Why a zone cannot hold that material, if it cannot. */
  public Optional<String> objection(Material material) {
    EquationOfState law = material.law();
    if (!laws.contains(law)) {
      return Optional.of(
          "a material has the law " + law.name() + ", which laws() does not list. Add it there.");
    }
    if (material.constants().size() != law.constants().size()) {
      return Optional.of(
          "the law "
              + law.name()
              + " needs the constants "
              + law.constants().stream().map(EquationOfState.Constant::key).toList()
              + ", but a material has "
              + material.constants()
              + ". Give them all; in a Problem, override material().");
    }
    return Optional.empty();
  }
}
