package rankine.hydro;

import java.util.List;
import java.util.stream.IntStream;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Orders;
import rankine.hydro.mass.FastOperators;
import rankine.linalg.ConjugateGradient;
import rankine.mesh.BaseMesh;
import rankine.physics.Model;
import rankine.physics.PointPhysics;
import rankine.physics.Problem;
import rankine.physics.Viscosity;

/**
 * What to solve, and how. A {@link SimulationBuilder} fills it in with the usual values.
 *
 * @param originTolerance how near a vertex must be to the origin to receive a blast
 * @param fullAssembly whether the operators are matrices, as triangles and tetrahedra need
 */
public record HydroSettings(
    Model problem,
    boolean imposeViscosity,
    double originTolerance,
    Orders orders,
    Scheme scheme,
    Stepping stepping,
    Solver solver,
    ConjugateGradient.Stop stop,
    boolean fullAssembly) {
  /** The highest degree; beyond it the Bernstein coefficients of |e| have no digits left. */
  public static final int MAX_DEGREE = 16;

  /** Refuses a solver that the level of assembly does not have. */
  public HydroSettings {
    if (solver != Solver.DEFAULT && fullAssembly == (solver == Solver.FAST)) {
      throw new IllegalArgumentException("solver " + solver + " needs the other level of assembly");
    }
  }

  /** The velocity solver. */
  public enum Solver {
    /** Jacobi-preconditioned conjugate gradients: the same work as Laghos. */
    DEFAULT,
    /** The same tolerance by less work, under partial assembly. */
    FAST,
    /** HYPRE's conjugate gradients with diagonal scaling, under full assembly. */
    HYPRE,
    /** The same with BoomerAMG. */
    HYPRE_AMG
  }

  /**
   * When to stop, and how long a step may be.
   *
   * @param maxSteps one less than the most attempts; negative for no limit
   */
  public record Stepping(double finalTime, double cfl, long maxSteps) {}

  /**
   * Refuses what cannot run on a mesh of that dimension: impossible orders, numbers out of range,
   * and a problem without an initial state there.
   *
   * @throws rankine.support.BadInputException with the cause and the remedy
   */
  public void check(int dimension) {
    SettingsCheck.all(this, dimension);
  }

  /** The kernels of a run with these settings on that mesh. */
  public FieldProgram fieldProgram(BaseMesh mesh) {
    return fieldProgram(mesh, 0);
  }

  /** The same for a run that remaps so many materials; 0 if it does not remap. */
  FieldProgram fieldProgram(BaseMesh mesh, int remappedMaterials) {
    return fieldProgram(orders.shape(mesh), problem instanceof Scenario, remappedMaterials);
  }

  /** The problem's, or the standard one where that is imposed. */
  public Viscosity viscosity() {
    return imposeViscosity && problem.viscosity() == Viscosity.NONE
        ? Viscosity.STANDARD
        : problem.viscosity();
  }

  private FieldProgram fieldProgram(ZoneShape shape, boolean scalesSwitch, int remappedMaterials) {
    return new FieldProgram(
        shape,
        new PointPhysics(shape.dimension(), problem.laws(), remappedMaterials)
            .function(problem, viscosity(), orders.kinematic(), scalesSwitch),
        solver == Solver.FAST ? FastOperators.kroneckers(shape) : List.of());
  }

  /** The energy of a built-in problem's blast, or 0. */
  public double originBlast() {
    return problem instanceof Problem numbered ? numbered.blastEnergy() : 0;
  }

  /** Whether the problem has any along the axes of that dimension. */
  public boolean hasGravity(int dimension) {
    return IntStream.range(0, dimension).anyMatch(c -> problem.gravity(c) != 0);
  }
}
