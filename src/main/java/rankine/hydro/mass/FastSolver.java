package rankine.hydro.mass;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.MemoryScope;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.LineSolves;
import rankine.device.kernel.WallKernels;
import rankine.device.kernel.ZoneKernels;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Operator;
import rankine.linalg.Vector;
import rankine.linalg.solver.SuccessiveSolver;
import rankine.support.Ints;
import rankine.support.Notices;
import rankine.support.Text;
import rankine.support.threads.Background;

/**
 * Puts the fast solver together, from the parts that pay on this mesh. The choice rests on counts
 * of iterations and never on a clock, so a run repeats. Collective.
 */
final class FastSolver {
  /** A guess costs most of an iteration, and saves none in a solve that is this short. */
  private static final int FEW_ITERATIONS = 3;

  /** An iteration with the zone-wise preconditioner, in those of the Jacobi solver. */
  private static final double ZONE_WISE_COST = 2.2;

  /** That preconditioner takes at least about so many iterations for a digit. */
  private static final double ZONE_WISE_ITERATIONS = 1.2;

  /** Either one on a tiny mesh, beside a GPU's Jacobi solver, which is a single launch. */
  private static final double LAUNCHED_COST = 8.2;

  /** Either one on a tiny mesh and several cores, which meet a dozen times in place of twice. */
  private static final double THREADED_COST = 5;

  /** The quadrature points of a rank at which calls take as long as the arithmetic. */
  private static final double LAUNCH_POINTS = 2e5;

  /** The diagonal costs at least about this for a digit, so a trial below it needs no rival. */
  private static final double UNRIVALLED_COST = 2;

  private final Machine machine;
  private final Spaces spaces;
  private final MassWeights masses;
  private final PartialAssembly assembly;
  private final @Nullable WallKernels walls;
  private final ConjugateGradient.Stop stop;

  /** Under a remap, only the diagonal and the preconditioner's scales follow the masses. */
  private final boolean remaps;

  private final boolean mayGuess;

  private @Nullable LineSolves lines;
  private final FastOperators operators;
  private final Layout layout;
  private final double[] diagonal;
  private final Vector inverse;
  private final boolean even;
  private final Operator mass;

  /** One component of the trials' right-hand side. */
  private final double[] noise;

  /**
   * A solver that has been tried.
   *
   * @param scope owns its memory
   * @param iterations for a component
   * @param cost of a digit, in iterations of the Jacobi solver
   */
  private record Trial(
      String name,
      boolean isJacobi,
      ConjugateGradient cg,
      MemoryScope scope,
      double iterations,
      double cost) {
    /** Frees the loser. */
    Trial orCheaper(Trial rival) {
      boolean stays = cost <= rival.cost;
      (stays ? rival : this).scope.close();
      return stays ? this : rival;
    }
  }

  private record Scoped(
      VelocitySolver solver, Vector inverse, @Nullable LineSolves lines, MemoryScope scope)
      implements VelocitySolver {
    @Override
    public ConjugateGradient.Outcome solve(Vector inPlace) {
      return solver.solve(inPlace);
    }

    @Override
    public void renew(Vector inverseDiagonal) {
      inverse.copy(inverseDiagonal);
      Objects.requireNonNull(lines).scale(inverse.local());
    }

    @Override
    public void close() {
      scope.close();
    }
  }

  FastSolver(
      Machine machine,
      Spaces spaces,
      MassWeights masses,
      PartialAssembly assembly,
      Optional<WallKernels> walls,
      HydroSettings settings) {
    this.machine = machine;
    this.spaces = spaces;
    this.masses = masses;
    this.assembly = assembly;
    this.walls = walls.orElse(null);
    stop = settings.stop();
    remaps = settings.remapping().isOn();
    mayGuess = mayGuess(settings);
    operators = new FastOperators(machine, spaces, masses, assembly.kernels());
    layout = spaces.continuousLayout(machine);
    diagonal = spaces.assemble(masses.zoneDiagonals());
    inverse = Operators.inverse(layout, diagonal.clone());
    even = !remaps && operators.isEven(stop.tolerance());
    mass = assembly.operator(even ? operators.mass() : generalMass());
    noise = noise();
  }

  /** A guess from earlier steps would keep a case's restart from repeating its bits. */
  static boolean mayGuess(HydroSettings settings) {
    return !settings.problem().isCase() && !settings.remapping().isOn();
  }

  private ZoneKernels.Sweep generalMass() {
    return assembly.kernels().mass(masses.weights());
  }

  VelocitySolver build(Notices notices) {
    Trial best = best();
    boolean guesses = mayGuess && !best.isJacobi && best.iterations > FEW_ITERATIONS;
    notices.note(
        "the fast solver uses "
            + (guesses ? "a first guess from earlier stages and " : "")
            + best.name
            + ".");
    if (best.isJacobi) {
      best.scope.close();
      return JacobiSolver.of(
          layout, assembly.halo(), generalMass(), inverse, Optional.ofNullable(walls), stop);
    }
    return new Scoped(
        guesses ? new SuccessiveSolver(best.cg)::solve : b -> best.cg.solve(b, b),
        inverse,
        lines,
        best.scope);
  }

  /** A density that jumps inside zones spoils both preconditioners; only a trial shows how much. */
  private Trial best() {
    Trial best = tryLines().orElse(null);
    if (!remaps && (best == null || best.cost > ZONE_WISE_ITERATIONS * ZONE_WISE_COST)) {
      Trial zoneWise =
          attempt(
              "a zone-wise preconditioner, as line solves would not pay here",
              atThisSize(ZONE_WISE_COST),
              () -> assembly.operator(operators.preconditioner(diagonal)));
      best = best == null ? zoneWise : best.orCheaper(zoneWise);
    }
    if (best != null && best.cost <= UNRIVALLED_COST) {
      return best;
    }
    Trial jacobi = attempt("Jacobi's diagonal, as no other preconditioner pays here", 1, null);
    return best == null ? jacobi : best.orCheaper(jacobi);
  }

  /** Empty where the lattices are too small. */
  private Optional<Trial> tryLines() {
    Background<ZoneFaces> faces = new Background<>("faces", () -> new ZoneFaces(spaces));
    ZoneMasses lumped =
        remaps ? new ZoneMasses(spaces) : new ZoneMasses(spaces, masses, even, machine.team());
    List<ZoneLattice> lattices = LatticeFinder.find(faces.get(), lumped.logMasses);
    long count = (long) machine.comm().sum(lattices.size());
    int rowsPerZone = Ints.power(spaces.orders().kinematic(), spaces.dimension());
    if (count > machine.comm().size()
        && spaces.mesh().zoneCount() < count * machine.device().leastLatticeZones(rowsPerZone)) {
      return Optional.empty();
    }
    LinePlan plan =
        LinePlanner.plan(
            spaces,
            lattices,
            lumped,
            masses.zoneDiagonals(),
            diagonal,
            inverse.local().stride(),
            machine.team());
    return Optional.of(
        attempt(
            "line solves on " + Text.count(count, "lattice") + " of zones",
            atThisSize(machine.comm().max(machine.device().iterationCost(plan))),
            () -> summed(machine.device().lineSolves(plan))));
  }

  private Operator summed(LineSolves solves) {
    lines = solves;
    solves.scale(inverse.local());
    return (x, y, tally) -> {
      solves.apply(x.local(), y.local(), tally);
      assembly.halo().startSum(y);
      assembly.halo().finishSum(y);
    };
  }

  /** Solves once with that preconditioner, or with the diagonal. */
  private Trial attempt(
      String name, double iterationCost, @Nullable Supplier<Operator> preconditioner) {
    boolean isJacobi = preconditioner == null;
    MemoryScope scope = machine.device().scope();
    ConjugateGradient cg =
        scope.within(
            () ->
                new ConjugateGradient(
                    layout,
                    mass,
                    inverse,
                    preconditioner == null ? null : preconditioner.get(),
                    stop,
                    walls));
    try (MemoryScope brief = machine.device().scope()) {
      Vector b = brief.within(this::rightHandSide);
      ConjugateGradient.Outcome outcome = cg.solve(b, b);
      double iterations = (double) outcome.iterations() / layout.components();
      double reached = Math.max(stop.tolerance(), 1e-120) * Math.max(1, outcome.unconverged());
      double digits = Math.max(-StrictMath.log10(reached), Double.MIN_NORMAL);
      double cost = iterationCost * iterations / digits;
      return new Trial(name, isJacobi, cg, scope, iterations, cost);
    }
  }

  /** On a small mesh the calls set the pace, and those are alike for both preconditioners. */
  private double atThisSize(double largeCost) {
    int ranks = machine.comm().size();
    boolean resident = machine.device().isAsynchronous() && !machine.comm().sendsMessages();
    boolean threaded =
        !machine.device().isAsynchronous() && machine.comm().sum(machine.team().size()) > 2;
    double smallCost = resident ? LAUNCHED_COST : threaded ? THREADED_COST : ZONE_WISE_COST;
    double points = (double) spaces.mesh().zoneCount() * spaces.shape().points() / ranks;
    return largeCost + (smallCost - largeCost) / (1 + points / LAUNCH_POINTS);
  }

  /** Seeded, and with a part along every eigenvector. */
  private double[] noise() {
    SplittableRandom random = new SplittableRandom(1);
    double[] values = new double[diagonal.length];
    for (int row = 0; row < values.length; row++) {
      values[row] = (random.nextDouble() - 0.5) * Math.sqrt(diagonal[row]);
    }
    spaces.shared().merge(values, (lowest, _) -> lowest);
    return values;
  }

  private Vector rightHandSide() {
    Vector b = layout.vector();
    byte[] held = spaces.restriction().fixed();
    for (int c = 0; c < layout.components(); c++) {
      int bit = 1 << c;
      operators.fill(
          b.local().data(),
          (long) c * b.local().stride(),
          noise.length,
          (stretch, first, from, to) -> {
            for (int row = from; row < to; row++) {
              stretch[row - first] = (held[row] & bit) == 0 ? noise[row] : 0;
            }
          });
    }
    return b;
  }
}
