package rankine.hydro.mass;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import rankine.device.Batching;
import rankine.device.Device;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.WallKernels;
import rankine.device.kernel.ZoneCompiler;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;
import rankine.fem.assembly.Assembly;
import rankine.fem.assembly.ChunkPlan;
import rankine.fem.assembly.FullAssembly;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.assembly.SimplexAssembly;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scheme;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.mesh.BaseMesh;
import rankine.mesh.MeshPlan;
import rankine.physics.PointPhysics;
import rankine.support.BadInputException;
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
    Operators apply(Spaces spaces, MassWeights masses, Optional<WallKernels> walls);
  }

  /**
   * What the kernels are generated from, for a run that remaps so many materials; 0 if it does not
   * remap.
   */
  public static FieldProgram program(HydroSettings settings, BaseMesh mesh, int remappedMaterials) {
    ZoneShape shape = settings.orders().shape(mesh);
    PointFunction function =
        new PointPhysics(
                settings.physics(),
                settings.orders().kinematic(),
                settings.problem().isCase(),
                remappedMaterials)
            .function();
    if (settings.solver() != HydroSettings.Solver.FAST) {
      return new FieldProgram(shape, function, List.of());
    }
    FieldProgram program = new FieldProgram(shape, function, FastOperators.kroneckers(shape));
    // RK2Avg's work needs the solved velocity.
    return settings.scheme() == Scheme.RK2_AVERAGE ? program : program.fused();
  }

  /** Starts to compile the {@link #program}. */
  public static Pending compile(
      Machine machine,
      MeshPlan plan,
      HydroSettings settings,
      int remappedMaterials,
      Notices notices) {
    FieldProgram program = program(settings, plan.base(), remappedMaterials);
    Device device = machine.device();
    long zones = plan.zonesPerRank(machine.comm().size()).longValueExact();
    if (settings.fullAssembly()) {
      ChunkPlan chunking =
          ChunkPlan.of(program, zones, device.isAsynchronous(), machine.team().size());
      Supplier<AssemblyKernels> kernels =
          device.compile(chunking.pointProgram(), zones * program.shape().points());
      return new Pending(
          ChunkPlan.BATCHING,
          (spaces, masses, walls) -> {
            FullAssembly assembly = new FullAssembly(machine, spaces, chunking, kernels.get());
            Solvers solvers = new Solvers(machine, spaces, masses, walls, settings, notices);
            return new Operators(assembly, solvers.assembled(assembly));
          });
    }
    if (plan.base().isSimplicial()) {
      return new Pending(
          device.passBatching(),
          (spaces, masses, walls) -> {
            SimplexAssembly assembly = new SimplexAssembly(machine, spaces, program.function());
            Solvers solvers = new Solvers(machine, spaces, masses, walls, settings, notices);
            return new Operators(
                assembly, solvers.jacobi(assembly.halo(), assembly.mass(masses.weights())));
          });
    }

    ZoneCompiler compiler = device.compile(program, zones);
    return new Pending(
        compiler.batching(),
        (spaces, masses, walls) -> {
          PartialAssembly assembly =
              new PartialAssembly(
                  compiler.bind(spaces.restriction(), spaces::curve),
                  new Halo(spaces.continuousLayout(machine), spaces.shared()));
          Solvers solvers = new Solvers(machine, spaces, masses, walls, settings, notices);
          return new Operators(assembly, solvers.matrixFree(assembly));
        });
  }

  /** Makes the velocity solver that the settings name. */
  private record Solvers(
      Machine machine,
      Spaces spaces,
      MassWeights masses,
      Optional<WallKernels> walls,
      HydroSettings settings,
      Notices notices) {
    VelocitySolver assembled(FullAssembly assembly) {
      if (settings.solver() == HydroSettings.Solver.JACOBI) {
        return AssembledSolver.of(machine, spaces, assembly, masses, walls, settings.stop());
      }
      if (walls.isPresent()) {
        throw new BadInputException(
            "--solver hypre takes only slip walls along the axes, and this case has others. Drop the flag.");
      }
      return HypreVelocitySolver.of(machine, assembly, masses.weights(), settings, notices);
    }

    VelocitySolver matrixFree(PartialAssembly assembly) {
      if (settings.solver() == HydroSettings.Solver.FAST) {
        return new FastSolver(machine, spaces, masses, assembly, walls, settings).build(notices);
      }
      return jacobi(assembly.halo(), assembly.kernels().mass(masses.weights()));
    }

    VelocitySolver jacobi(Halo halo, ZoneKernels.Sweep mass) {
      Layout layout = spaces.continuousLayout(machine);
      Vector inverse = inverse(layout, spaces.assemble(masses.zoneDiagonals()));
      return JacobiSolver.of(layout, halo, mass, inverse, walls, settings.stop());
    }
  }

  /** Inverts a diagonal in place, and returns that as one component of the layout. */
  static Vector inverse(Layout layout, double[] diagonal) {
    for (int row = 0; row < diagonal.length; row++) {
      diagonal[row] = 1 / diagonal[row];
    }
    return layout.withComponents(1).vector(diagonal);
  }
}
