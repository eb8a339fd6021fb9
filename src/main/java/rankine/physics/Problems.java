package rankine.physics;

import java.util.List;
import rankine.physics.problems.Gresho;
import rankine.physics.problems.RayleighTaylor;
import rankine.physics.problems.Riemann;
import rankine.physics.problems.Sod;
import rankine.physics.problems.TaylorGreen;
import rankine.physics.problems.TriplePoint;

/** The built-in problems, by Laghos's numbers. */
public final class Problems {
  public static final int COUNT = 8;

  private Problems() {}

  /** The problem of -p, from 0 to 7. Only Sedov's, number 1, uses the energy. */
  public static Problem numbered(int number, double blastEnergy) {
    return List.of(
            new TaylorGreen(),
            new Sedov(blastEnergy),
            new Sod(),
            new TriplePoint(),
            new Gresho(),
            Riemann.CONFIGURATION_12,
            Riemann.CONFIGURATION_6,
            new RayleighTaylor())
        .get(number);
  }
}
