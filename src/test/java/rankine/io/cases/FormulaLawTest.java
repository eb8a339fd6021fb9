package rankine.io.cases;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.physics.Material;
import rankine.physics.eos.FormulaLaw;
import rankine.physics.formula.Formula;

class FormulaLawTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(4.4 - 1) * rho * e - 4.4 * 6 / 7",
        "rho^7 - rho^-2 + e^4 * sin(1) + rho^1.4",
        "8 * exp(-4 / rho) + sqrt(e) * rho + abs(rho - 1) / 9",
        "if(rho >= 1, rho^2, rho) * log(1 + e) + (rho < 1) + (e > 9) + (rho <= 9)",
        "sinh(e) * cosh(rho) + tanh(rho) + min(rho, 1) + max(e, -rho)"
      })
  void aLawHasItsFormulasPressureSlopesAndInverse(String text) {
    Formula plain = FormulaParser.parse(text, List.of("rho", "e"), Map.of());
    Material material =
        new Material(new FormulaLaw((density, energy) -> plain.expr(density, energy)));
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 20; trial++) {
      double rho = random.nextDouble(0.6, 2);
      double e = random.nextDouble(0.5, 3);
      double p = plain.applyAsDouble(new double[] {rho, e});
      assertEquals(p, material.pressure(rho, e), 1e-13 * (1 + Math.abs(p)));
      assertEquals(e, material.energy(rho, p), 1e-11);
      // Along the isentrope, de = p / ρ² dρ.
      double step = 1e-7;
      double rise =
          plain.applyAsDouble(new double[] {rho + step, e + step * p / rho / rho})
              - plain.applyAsDouble(new double[] {rho - step, e - step * p / rho / rho});
      double speed = Math.sqrt(Math.max(0, rise / 2 / step));
      assertEquals(speed, material.soundSpeed(rho, e), 1e-6 * (1 + speed));
    }
  }
}
