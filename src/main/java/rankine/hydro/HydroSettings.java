package rankine.hydro;

import java.util.Locale;
import rankine.fem.basis.Orders;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Settings;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.hypre.HypreLibrary;
import rankine.mesh.BaseMesh;
import rankine.physics.Physics;
import rankine.physics.Viscosity;
import rankine.support.BadInputException;
import rankine.support.Notices;

/**
 * What to solve, and how: a problem and its {@link Settings}, checked against each other and the
 * mesh.
 *
 * @param options the given ones, with the solver and the CFL number that are in effect
 * @param solver the one in effect, which is never {@link Solver#DEFAULT}
 * @param stop when a velocity solve ends
 * @param fullAssembly whether the operators are matrices
 */
public record HydroSettings(
    Scenario problem,
    Options options,
    Orders orders,
    Scheme scheme,
    Stepping stepping,
    Solver solver,
    ConjugateGradient.Stop stop,
    Remapping remapping,
    boolean fullAssembly) {

  /** The velocity solver. */
  public enum Solver {
    /** {@link #FAST} for a case, and else {@link #JACOBI}. */
    DEFAULT,

    /** Jacobi-preconditioned conjugate gradients: the same work as Laghos. */
    JACOBI,
    /** The same tolerance by less work, under partial assembly. */
    FAST,
    /** HYPRE's conjugate gradients with diagonal scaling, under full assembly. */
    HYPRE,
    /** HYPRE's conjugate gradients with BoomerAMG, under full assembly. */
    HYPRE_AMG;

    /** Its name after --solver. */
    public String word() {
      return this == HYPRE_AMG ? HYPRE.word() : name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * When to stop, and how long a step may be.
   *
   * @param minStep below which the run ends as collapsed
   * @param maxSteps one less than the most attempts; negative for no limit
   */
  public record Stepping(double finalTime, double cfl, double minStep, long maxSteps) {}

  /**
   * Fills in what follows from the problem and the mesh.
   *
   * @throws BadInputException if the settings cannot run, with the cause and the remedy
   */
  static HydroSettings of(Scenario problem, BaseMesh mesh, Options given, Notices notices) {
    Orders orders = checkedOrders(given);
    Scheme scheme = given.get(Settings.SCHEME);
    Solver solver = allowedSolver(problem, given, mesh, notices);
    // A built-in problem's log names Laghos's solver as the default.
    Options resolved =
        given.with(
            Settings.SOLVER,
            (solver == Solver.JACOBI && !problem.isCase() ? Solver.DEFAULT : solver).word());
    double stable = scheme.stableCfl(orders.kinematic());
    Options options =
        problem.isCase() && !given.has(Settings.CFL) && stable < given.get(Settings.CFL)
            ? resolved.with(Settings.CFL, stable)
            : resolved;
    return new HydroSettings(
        problem,
        options,
        orders,
        scheme,
        new Stepping(
            options.get(Settings.FINAL_TIME),
            options.get(Settings.CFL),
            options.get(Settings.MIN_STEP),
            options.get(Settings.MAX_STEPS)),
        solver,
        new ConjugateGradient.Stop(
            options.get(Settings.CG_TOLERANCE), options.get(Settings.CG_LIMIT)),
        Settings.remapping(options),
        !options.get(Settings.PARTIAL_ASSEMBLY));
  }

  private static Orders checkedOrders(Options given) {
    Orders orders =
        new Orders(
            given.get(Settings.KINEMATIC_ORDER),
            given.get(Settings.THERMO_ORDER),
            given.get(Settings.QUADRATURE_ORDER));
    if (orders.thermo() > orders.kinematic()) {
      throw new BadInputException(
          "-ot %d is above -ok %d. Give -ot from 0 to -ok; one below it is usual.",
          orders.thermo(), orders.kinematic());
    }
    if (orders.linePoints() <= orders.kinematic()) {
      throw new BadInputException(
          "-oq %d has too few points for -ok %d: the mass matrix would be singular. Give at least -oq %d.",
          orders.quadrature(), orders.kinematic(), 2 * orders.kinematic());
    }
    return orders;
  }

  private static Solver allowedSolver(
      Scenario problem, Options given, BaseMesh mesh, Notices notices) {
    Remapping remapping = Settings.remapping(given);
    boolean fullAssembly = !given.get(Settings.PARTIAL_ASSEMBLY);
    Solver named = Solver.valueOf(given.get(Settings.SOLVER).toUpperCase(Locale.ROOT));
    if (named == Solver.HYPRE) {
      if (remapping.isOn() || !fullAssembly) {
        throw new BadInputException(
            "--solver hypre needs an assembled matrix"
                + (remapping.isOn() ? ", which --remap lacks. Drop one of them." : ". Add -fa."));
      }
      // Without the library, this refuses before anything is built.
      HypreLibrary.get();
      return given.get(Settings.AMG) ? Solver.HYPRE_AMG : Solver.HYPRE;
    } else if (given.get(Settings.AMG)) {
      throw new BadInputException(
          "--amg chooses HYPRE's preconditioner. Add -fa --solver hypre, or drop it.");
    } else if (named == Solver.FAST && fullAssembly) {
      throw new BadInputException("--solver fast is matrix-free. Use it with -pa, or drop it.");
    } else if (named == Solver.FAST && mesh.isSimplicial()) {
      notices.note(
          "triangles and tetrahedra have no faster solver than Jacobi's, so that one runs.");
    }
    boolean fast = named == Solver.FAST || (named == Solver.DEFAULT && problem.isCase());
    return fast && !fullAssembly && !mesh.isSimplicial() ? Solver.FAST : Solver.JACOBI;
  }

  /** Warns of what can run, but should not. */
  void advise(Notices notices) {
    double stable = scheme.stableCfl(orders.kinematic());
    // The slack admits the number as it is printed.
    if (physics().viscosity() != Viscosity.NONE && stepping.cfl() > 1.005 * stable) {
      notices.warn(
          "rk2avg (-s 7) with viscosity may be unstable at -cfl %s and -ok %d. Give -cfl %.3g or less.",
          stepping.cfl(), orders.kinematic(), stable);
    }
  }

  /** The problem's, with the standard viscosity where that is imposed. */
  public Physics physics() {
    Physics own = problem.physics();
    return options.get(Settings.IMPOSE_VISCOSITY) && own.viscosity() == Viscosity.NONE
        ? own.with(Viscosity.STANDARD)
        : own;
  }
}
