package rankine.io.cases;

import java.util.List;
import java.util.Optional;
import rankine.hydro.Scenario;
import rankine.physics.Material;
import rankine.physics.formula.Formula;
import rankine.physics.strength.Strength;

/** Reads the strength of a case's material. */
final class CaseStrength {
  private static final String SHEAR = "shear_modulus";
  private static final String YIELD = "yield_stress";
  private static final String SPALL = "spall_strength";

  /** What a material may give beside the constants of its law. */
  static final List<String> KEYS = List.of(SHEAR, YIELD, SPALL);

  private CaseStrength() {}

  static Strength read(CaseValue table) {
    double modulus = table.find(SHEAR).map(key -> key.above(0, true)).orElse(0.0);
    if (table.find(YIELD).isPresent() && table.find(SHEAR).isEmpty()) {
      throw table.get(YIELD).error("needs a shear_modulus beside it. Add one.");
    }
    Optional<Formula> yieldStress = table.find(YIELD).map(CaseStrength::yieldStress);
    return new Strength(
        table.place(),
        modulus,
        yieldStress.filter(_ -> modulus > 0).orElse(Strength.NONE.yieldStress()),
        table.find(SPALL).map(key -> key.above(0, true)).orElse(Double.POSITIVE_INFINITY));
  }

  private static Formula yieldStress(CaseValue key) {
    Formula formula = key.formula(Strength.VARIABLES);
    if (formula.uses() == 0) {
      return Formula.of(key.above(0, true));
    } else if (key.parameters().containsKey("p")
        && (formula.uses() & (1 << Strength.VARIABLES.indexOf("p"))) != 0) {
      throw key.error(
          "takes p for the pressure, but a parameter has that name. Rename the parameter.");
    }
    return formula;
  }

  /**
   * Refuses a yield stress that is negative or no number in a region's first state, at that place.
   */
  static void check(CaseValue material, Scenario.Region region, double[] place) {
    Material own = region.material().apply(place);
    double density = region.density().at(place);
    double heat = region.heat().at(place);
    double energy = region.isPressure() ? own.energy(density, heat) : heat;
    double pressure = own.pressure(density, energy);
    double stress =
        own.strength().yieldStress().applyAsDouble(new double[] {0, 0, pressure, energy, density});
    if (Double.isFinite(pressure) && density > 0 && !(stress >= 0)) {
      throw material
          .get(YIELD)
          .error(
              "is %.5g at rest, with rho = %.5g and e = %.5g, but must be at least 0. Mind that plastic_strain and strain_rate start at 0.",
              stress, density, energy);
    }
  }
}
