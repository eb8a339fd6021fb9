package rankine.hydro.boundary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import rankine.mesh.Bounds;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Operation;

class MovingPulseTest {
  /** exp(-((t - when) / brief)² - ((x - speed t - 0.3) / narrow)²). */
  private static Formula pulse(double when, double brief, double speed, double narrow) {
    Formula.Builder b = new Formula.Builder();
    int late = b.apply(Operation.SUBTRACT, b.variable(1), b.constant(when));
    int moved = b.apply(Operation.MULTIPLY, b.variable(1), b.constant(speed));
    int aside =
        b.apply(
            Operation.SUBTRACT, b.apply(Operation.SUBTRACT, b.variable(0), moved), b.constant(0.3));

    BiFunction<Integer, Double, Integer> square =
        (part, scale) ->
            b.apply(
                Operation.POWER, b.apply(Operation.DIVIDE, part, b.constant(scale)), b.constant(2));
    int exponent = b.apply(Operation.ADD, square.apply(late, brief), square.apply(aside, narrow));
    return b.build(b.apply(Operation.EXP, b.apply(Operation.NEGATE, exponent)));
  }

  /** The pulses come at multiples of 1/16, where the stretches begin and end. */
  @Test
  void noStretchPassesAStepThatHidesAPulseOrDependsOnTheStepsBefore() {
    SplittableRandom random = new SplittableRandom(1);
    Bounds line = new Bounds(new double[] {0}, new double[] {1});
    int cuts = 0;
    for (int k = 0; k < 30; k++) {
      Formula formula =
          pulse(
              random.nextInt(1, 16) / 16.0,
              Math.pow(10, random.nextDouble(-5, 0)),
              random.nextDouble(0.6),
              Math.pow(10, random.nextDouble(-3, 0)));
      MovingPulse pulse = MovingPulse.in(formula, line).findFirst().orElseThrow();
      for (double time = 0, step; time < 1; time += step) {
        double wanted = random.nextDouble(0.002, 0.02);
        step = pulse.longest(time, wanted);
        cuts += step < wanted ? 1 : 0;
        assertFalse(pulse.isNear(time, step), "pulse " + k + " at " + time);
        assertEquals(
            step, MovingPulse.in(formula, line).findFirst().orElseThrow().longest(time, wanted));
      }
    }
    assertTrue(cuts > 50, "" + cuts);
  }
}
