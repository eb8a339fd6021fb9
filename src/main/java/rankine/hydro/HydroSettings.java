package rankine.hydro;

import java.util.List;
import java.util.stream.IntStream;
import rankine.device.ZoneProgram;
import rankine.device.ZoneShape;
import rankine.fem.Orders;
import rankine.linalg.ConjugateGradient;
import rankine.physics.PointPhysics;
import rankine.physics.Problem;
import rankine.physics.Viscosity;

/**
 * What to solve, and how.
 *
 * @param originTolerance how near a vertex must be to the origin to receive a blast
 */
public record HydroSettings(
    Problem problem,
    boolean imposeViscosity,
    double originTolerance,
    Orders orders,
    Scheme scheme,
    Stepping stepping,
    Solver solver,
    ConjugateGradient.Stop stop) {

  /** The velocity solver. */
  public enum Solver {
    /** Jacobi-preconditioned conjugate gradients: the same work as Laghos. */
    DEFAULT,
    /** The same tolerance by less work. */
    FAST
  }

  /**
   * When to stop, and how long a step may be.
   *
   * @param maxSteps one less than the most attempts; negative for no limit
   */
  public record Stepping(double finalTime, double cfl, long maxSteps) {}

  /** The kernels that these settings need. */
  public ZoneProgram zoneProgram(int dimension) {
    Viscosity viscosity =
        imposeViscosity && problem.viscosity() == Viscosity.NONE
            ? Viscosity.STANDARD
            : problem.viscosity();
    PointPhysics physics = new PointPhysics(dimension);
    ZoneShape shape = orders.shape(dimension);
    return new ZoneProgram(
        shape,
        physics.inputs(),
        physics.program(problem, viscosity, orders.kinematic()),
        solver == Solver.FAST ? FastOperators.kroneckers(shape) : List.of());
  }

  boolean hasGravity(int dimension) {
    return IntStream.range(0, dimension).anyMatch(c -> problem.gravity(c) != 0);
  }
}
