package rankine.hydro.remap;

import java.util.Optional;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.space.Spaces;
import rankine.hydro.Remapping;
import rankine.hydro.State;
import rankine.hydro.boundary.WallConstraints;
import rankine.hydro.mass.VelocitySolver;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;

/**
 * Moves the nodes to a better mesh, and lets the state follow by advection in a pseudo-time
 * (Anderson, Dobrev, Kolev, Rieben and Tomov, SIAM J. Sci. Comput. 40, 2018). It conserves each
 * material's mass and the total energy. All methods are collective.
 */
public final class Remap implements AutoCloseable {
  /** After so many looks at ever shorter paths, a remap is skipped. */
  private static final int LOOKS = 10;

  /** A path that needs more is halved like one that folds. */
  private static final int MOST_SUBSTEPS = 10_000;

  /** Shu and Osher's three stages: the share η of the substep's start, and the time θ within it. */
  private static final double[] START_SHARES = {0, 3.0 / 4, 1.0 / 3};

  private static final double[] TIMES = {0, 1, 0.5};

  private final Workspace work;
  private final WallConstraints walls;
  private final Optional<Smoothing> smoothing;
  private final Path path;
  private final Projection entry;
  private final SweptVolumes sweeps;
  private final Advection advection;
  private final Momentum momentum;
  private final Rebuild rebuild;

  /**
   * What a remap did.
   *
   * @param halvings of the way to the target
   * @param iterations of the velocity solves, summed over the components
   * @param unconverged the largest factor by which one of them missed its target, or 0
   */
  public record Outcome(int substeps, int halvings, int iterations, double unconverged) {
    /** Whether every path folded, so that nothing has changed. */
    public boolean skipped() {
      return substeps == 0;
    }
  }

  /**
   * The quadrature must have the default order or more, which keeps constants exact.
   *
   * @param solver reads the mixture's masses, and gives a change of velocity that the walls allow
   */
  public Remap(
      Mixture mixture,
      PartialAssembly assembly,
      Symmetry symmetry,
      Remapping.Target target,
      WallConstraints walls,
      VelocitySolver solver) {
    refuseLongArrays(mixture);
    this.walls = walls;
    work = new Workspace(mixture, assembly, symmetry, walls.curves().isPresent());
    smoothing =
        target == Remapping.Target.SMOOTH
            ? Optional.of(new Smoothing(work, walls))
            : Optional.empty();
    FieldSolver fields = new FieldSolver(work);
    path = new Path(work);
    entry = new Projection(work, fields);
    sweeps = new SweptVolumes(work);
    advection = new Advection(work, sweeps, fields);
    momentum = new Momentum(work, sweeps, solver);
    rebuild = new Rebuild(work);
    work.passes.await();
  }

  /** Gathers reach their places by 32-bit numbers. Half of those are left for the ghosts. */
  private static void refuseLongArrays(Mixture mixture) {
    Spaces spaces = mixture.spaces();
    int perZone =
        Math.max(2 * mixture.layout().perZone(), (spaces.dimension() + 1) * spaces.shape().nodes());
    double longest = (double) spaces.batching().length(spaces.zoneCount(), perZone);
    if (mixture.machine().comm().max(longest) > Integer.MAX_VALUE) {
      throw new BadInputException(
          "a rank has too many zones and materials for a remap. Use more ranks.");
    }
  }

  /** Fills the mixture from its masses, for zones of these pure materials. The state stays. */
  public void start(State state, int[] materials) {
    Mixture mixture = work.mixture;
    int l2Dofs = work.layout.l2Dofs();
    double[] pure = new double[Math.toIntExact(mixture.densities().length())];
    for (int zone = 0; zone < materials.length; zone++) {
      for (int i = 0; i < l2Dofs; i++) {
        int item = materials[zone] * l2Dofs + i;
        pure[work.spaces.batching().at(zone, mixture.materials() * l2Dofs, item)] = 1;
      }
    }
    mixture.fractions().write(0, pure, (int) mixture.fractions().length());
    // Only the materials' shares of these densities count, while the zones have no old volume.
    mixture.densities().write(0, pure, pure.length);
    work.workOn(state);
    entry.run();
    rebuild.store();
    derive();
  }

  /** Fills what the mixture derives from its masses and fractions. */
  public void derive() {
    rebuild.derive();
  }

  /**
   * Sets both vectors to Mv g with the present masses, the second with zeros in the components that
   * walls hold.
   */
  public void weigh(double[] gravity, Vector whole, Vector free) {
    rebuild.weigh(gravity, whole, free);
  }

  /** Remaps towards the target. The state and the mixture change in place. */
  public Outcome apply(State state) {
    if (smoothing.isEmpty()) {
      return moveTo(state, work.mixture.initialPosition());
    }
    work.workOn(state);
    smoothing.get().aim();
    return move();
  }

  /** The same towards any mesh with the same boundary. */
  public Outcome moveTo(State state, Vector target) {
    work.workOn(state);
    work.shift.combine(target, -1, state.position());
    return move();
  }

  private Outcome move() {
    for (int halvings = 0; halvings < LOOKS; halvings++) {
      double rate = path.rate();
      if (rate <= MOST_SUBSTEPS) {
        return advect(Math.max(1, (int) Math.ceil(rate)), halvings);
      }
      work.scratch.copy(work.shift);
      work.shift.combine(work.shift, -0.5, work.scratch);
    }
    return new Outcome(0, LOOKS, 0, 0);
  }

  private Outcome advect(int substeps, int halvings) {
    int iterations = 0;
    double unconverged = 0;
    entry.run();
    // Along a curved wall the velocity must turn: it is advected freely, and then projected.
    walls.curves().ifPresent(curves -> curves.release(work.state().position()));
    for (int substep = 0; substep < substeps; substep++) {
      momentum.keep();
      for (int stage = 0; stage < TIMES.length; stage++) {
        work.neighbours.start(work.current);
        sweeps.run(START_SHARES[stage], (substep + TIMES[stage]) / substeps, 1.0 / substeps);
        work.neighbours.finish(work.current);
        advection.run();
        ConjugateGradient.Outcome solve = momentum.run();
        work.advance();
        iterations += solve.iterations();
        unconverged = Math.max(unconverged, solve.unconverged());
      }
    }
    Vector position = work.state().position();
    position.combine(position, 1, work.shift);
    walls.curves().ifPresent(curves -> curves.project(position, work.state().velocity()));
    rebuild.run();
    return new Outcome(substeps, halvings, iterations, unconverged);
  }

  @Override
  public void close() {
    work.close();
  }
}
