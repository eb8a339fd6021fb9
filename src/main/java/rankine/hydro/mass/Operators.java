package rankine.hydro.mass;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import rankine.device.Batching;
import rankine.device.Device;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneCompiler;
import rankine.device.kernel.ZoneKernels;
import rankine.fem.assembly.Assembly;
import rankine.fem.assembly.ChunkPlan;
import rankine.fem.assembly.FullAssembly;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.setup.Setup;
import rankine.hydro.setup.ZoneSurvey;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.mesh.MeshPlan;
import rankine.support.Notices;

/** A run's operators, at the level of assembly that its settings ask for. */
public record Operators(Assembly assembly, VelocitySolver velocitySolver) {
  /**
   * Operators whose kernels are being compiled.
   *
   * @param batching how the spaces must be arranged
   * @param bind waits for the kernels; collective
   */
  public record Pending(Batching batching, Binder bind) {}

  /** Makes the operators. The walls are those that follow no axis, if there are any. */
  @FunctionalInterface
  public interface Binder {
    Operators apply(Spaces spaces, ZoneSurvey survey, Optional<ConjugateGradient.Walls> walls);
  }

  public static Pending compile(
      Machine machine,
      MeshPlan plan,
      HydroSettings settings,
      FieldProgram program,
      Notices notices) {
    if (plan.base().isSimplicial() && !settings.fullAssembly()) {
      throw new IllegalArgumentException("triangles and tetrahedra need full assembly");
    }
    Device device = machine.device();
    long zones = plan.zonesPerRank(machine.comm().size()).longValueExact();
    if (settings.fullAssembly()) {
      ChunkPlan chunking =
          ChunkPlan.of(program, zones, device.isAsynchronous(), machine.team().size());
      Supplier<AssemblyKernels> kernels =
          device.compile(chunking.pointProgram(), zones * program.shape().points());
      return new Pending(
          ChunkPlan.BATCHING,
          (spaces, survey, walls) -> {
            FullAssembly assembly = new FullAssembly(machine, spaces, chunking, kernels.get());
            return new Operators(
                assembly,
                walls.isPresent()
                    ? CoupledSolver.of(machine, spaces, assembly, survey, settings, walls.get())
                    : AssembledSolver.of(machine, assembly, survey.massWeights, settings, notices));
          });
    }

    ZoneCompiler compiler = device.compile(program, zones);
    return new Pending(
        compiler.batching(),
        (spaces, survey, walls) -> {
          PartialAssembly assembly =
              new PartialAssembly(
                  compiler.bind(spaces.restriction(), spaces::curve),
                  new Halo(spaces.continuousLayout(machine), spaces.shared()));
          return new Operators(
              assembly,
              matrixFreeSolver(machine, spaces, survey, assembly, walls, settings, notices));
        });
  }

  private static VelocitySolver matrixFreeSolver(
      Machine machine,
      Spaces spaces,
      ZoneSurvey survey,
      PartialAssembly assembly,
      Optional<ConjugateGradient.Walls> walls,
      HydroSettings settings,
      Notices notices) {
    if (settings.solver() == HydroSettings.Solver.FAST) {
      return new FastSolver(machine, spaces, survey, assembly, walls, settings.stop())
          .build(notices);
    }
    ZoneKernels.Sweep mass = assembly.kernels().mass(survey.massWeights);
    Layout layout = spaces.continuousLayout(machine);
    Vector inverse = inverse(layout, spaces.assemble(survey.zoneDiagonals));
    return JacobiSolver.of(layout, assembly, mass, inverse, walls, settings.stop());
  }

  /** A diagonal's inverse, as one component of that layout. */
  static Vector inverse(Layout layout, double[] diagonal) {
    double[] inverse = new double[diagonal.length];
    Arrays.setAll(inverse, row -> 1 / diagonal[row]);
    return Setup.vector(layout.withComponents(1), inverse);
  }
}
