package rankine.physics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import rankine.device.Batching;
import rankine.device.expr.Expr;
import rankine.device.kernel.PointField;
import rankine.device.kernel.StateFields;
import rankine.support.Text;

/**
 * The equations of state of one run, and their place among the zone parameters: a law's constants
 * in turn, and last, if there are several laws, which one holds.
 */
public record ZoneLaws(List<EquationOfState> laws) {
  public static final ZoneLaws IDEAL_GAS = new ZoneLaws(List.of(EquationOfState.IDEAL_GAS));

  private int mostConstants() {
    return Math.max(1, laws.stream().mapToInt(law -> law.constants().size()).max().orElseThrow());
  }

  /** How many parameters a zone carries. */
  public int parameters() {
    return mostConstants() + (laws.size() > 1 ? 1 : 0);
  }

  /** Those of zones with these materials, batched. */
  public double[] parameters(List<Material> materials, Batching batching) {
    int count = parameters();
    Map<Material, double[]> byMaterial = new HashMap<>();
    double[] all = new double[(int) batching.length(materials.size(), count)];
    for (int zone = 0; zone < materials.size(); zone++) {
      double[] own = byMaterial.computeIfAbsent(materials.get(zone), this::parameters);
      for (int item = 0; item < count; item++) {
        all[batching.at(zone, count, item)] = own[item];
      }
    }
    return all;
  }

  /** The field that holds them. */
  public PointField field() {
    return StateFields.parameters(parameters());
  }

  /** The parameters of a zone of that material. */
  public double[] parameters(Material material) {
    double[] parameters = new double[parameters()];
    parameters[parameters.length - 1] = laws.indexOf(material.law());
    for (int constant = 0; constant < material.law().constants().size(); constant++) {
      parameters[constant] = material.constant(constant);
    }
    return parameters;
  }

  /**
   * A quantity by the zone's own law. All laws are evaluated, as the lanes of a batch may differ.
   */
  public Expr select(Expr[] parameters, Function<EquationOfState, Expr> quantity) {
    Expr chosen = quantity.apply(laws.getFirst());
    for (int law = 1; law < laws.size(); law++) {
      chosen =
          Expr.ifLess(
              parameters[parameters.length - 1],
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
          Text.format(
              "the law %s needs the constants %s, but a material has %s. Give them all; in a Problem, override material().",
              law.name(),
              law.constants().stream().map(EquationOfState.Constant::key).toList(),
              material.constants()));
    }
    return Optional.empty();
  }
}
