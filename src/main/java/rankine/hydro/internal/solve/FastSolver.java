package rankine.hydro.internal.solve;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import rankine.device.FastKernels;
import rankine.device.ZoneKernels;
import rankine.fem.PartialAssembly;
import rankine.fem.Spaces;
import rankine.hydro.internal.setup.Setup;
import rankine.hydro.internal.setup.ZoneSurvey;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Operator;
import rankine.linalg.SuccessiveSolver;
import rankine.linalg.Vector;
import rankine.support.Ints;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * Puts the fast solver together, from the parts that pay on this mesh. The choice rests on counts
 * and never on a clock, so a run repeats. Collective.
 */
final class FastSolver {
  /** A guess costs most of an iteration, and saves none in a solve that is this short. */
  private static final int FEW_ITERATIONS = 3;

  private final Machine machine;
  private final Spaces spaces;
  private final ZoneSurvey survey;
  private final PartialAssembly assembly;
  private final ConjugateGradient.@Nullable Walls walls;
  private final ConjugateGradient.Stop stop;
  private final FastOperators operators;
  private final Layout layout;
  private final double[] diagonal;
  private final Vector inverse;
  private final boolean even;
  private final Optional<FastKernels> kernels;

  private record Preconditioner(Operator operator, String name) {}

  FastSolver(
      Machine machine,
      Spaces spaces,
      ZoneSurvey survey,
      PartialAssembly assembly,
      Optional<ConjugateGradient.Walls> walls,
      ConjugateGradient.Stop stop) {
    this.machine = machine;
    this.spaces = spaces;
    this.survey = survey;
    this.assembly = assembly;
    this.walls = walls.orElse(null);
    this.stop = stop;
    operators = new FastOperators(machine, spaces, survey, assembly.kernels());
    layout = spaces.continuousLayout(machine);
    diagonal = spaces.assemble(survey.zoneDiagonals);
    inverse = Operators.inverse(layout, diagonal);
    even = operators.isEven(stop.tolerance());
    kernels = machine.device().fastKernels();
  }

  VelocitySolver build(Notices notices) {
    Preconditioner preconditioner = kernels.map(this::choose).orElseGet(() -> zoneWise(""));
    ZoneKernels.Sweep mass = even ? operators.mass() : assembly.kernels().mass(survey.massWeights);
    ConjugateGradient cg =
        new ConjugateGradient(
            layout, assembly.operator(mass), inverse, preconditioner.operator, stop, walls);
    boolean guesses = kernels.isPresent() && !isNearlyDirect(cg);
    notices.note(
        "the fast solver uses "
            + (guesses ? "a first guess from earlier stages and " : "")
            + preconditioner.name
            + ".");
    return guesses ? new SuccessiveSolver(cg, kernels.get())::solve : b -> cg.solve(b, b);
  }

  private Preconditioner choose(FastKernels device) {
    ZoneMasses masses = new ZoneMasses(spaces, survey, even);
    List<ZoneLattice> lattices = LatticeFinder.find(spaces, masses.logMasses);
    long count = (long) machine.comm().sum(lattices.size());
    int least =
        device.leastLatticeZones(Ints.power(spaces.orders().kinematic(), spaces.dimension()));
    if (count > machine.comm().size() && spaces.mesh().zoneCount() < count * least) {
      return zoneWise(", as the mesh's lattices of zones are too small for line solves to pay");
    }
    FastKernels.LineSolves solves =
        device.lineSolves(
            LinePlanner.plan(
                spaces,
                lattices,
                masses,
                survey.zoneDiagonals,
                diagonal,
                inverse.local().stride()));
    return new Preconditioner(
        (x, y, tally) -> {
          solves.apply(x.local(), y.local(), tally);
          assembly.halo().startSum(y);
          assembly.halo().finishSum(y);
        },
        "line solves on " + Text.count(count, "lattice") + " of zones");
  }

  private Preconditioner zoneWise(String reason) {
    return new Preconditioner(
        assembly.operator(operators.preconditioner(diagonal)),
        "a zone-wise preconditioner" + reason);
  }

  /** Tries a right-hand side of seeded noise, which has a part along every eigenvector. */
  private boolean isNearlyDirect(ConjugateGradient cg) {
    SplittableRandom random = new SplittableRandom(1);
    double[] noise = new double[diagonal.length];
    Arrays.setAll(noise, row -> (random.nextDouble() - 0.5) * Math.sqrt(diagonal[row]));
    spaces.shared().merge(noise, (lowest, _) -> lowest);
    double[][] components = new double[layout.components()][];
    Arrays.setAll(components, _ -> noise.clone());
    spaces.constrain(components);
    Vector b = Setup.vector(layout, components);
    return cg.solve(b, b).iterations() <= FEW_ITERATIONS * layout.components();
  }
}
