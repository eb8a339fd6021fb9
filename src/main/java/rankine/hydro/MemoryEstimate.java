package rankine.hydro;

import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.ZoneShape;
import rankine.fem.assembly.SimplexAssembly;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.lagrange.SourceTerms;
import rankine.hydro.mass.Operators;
import rankine.hydro.mass.SolverMemory;
import rankine.hydro.material.MaterialFields;
import rankine.hydro.remap.RemapMemory;
import rankine.hydro.state.RunMaterials;
import rankine.mesh.MeshPlan;
import rankine.physics.Viscosity;

/**
 * The busiest rank's peak memory, in bytes, from the sizes alone.
 *
 * @param heap on the Java heap, which on a CPU holds the solver's arrays
 * @param runtime the rest of the resident set: the JVM, compiled code and drivers
 * @param device the solver's arrays on a GPU
 * @param indexShare how full the rank's 32-bit indices would be; above 1 they overflow
 * @param nodeBits what the number of a node takes
 */
public record MemoryEstimate(
    double heap, double runtime, double device, double indexShare, int nodeBits) {
  /** What the CUDA driver takes on the GPU for each process. */
  public static final double DEVICE_CONTEXT = 530.0 * (1 << 20);

  private static final double JVM = 170.0 * (1 << 20);
  private static final double CUDA_DRIVER = 50.0 * (1 << 20);

  /** The calls and moves of the CPU's sweeps, as measured at degree 2 in 3D. */
  private static final double SCRIPT_BYTES_PER_ZONE = 140;

  /**
   * For a run on that many ranks.
   *
   * @param projectsDensity whether the density will be asked for, as all field output does
   */
  public static MemoryEstimate of(
      MeshPlan plan, HydroSettings settings, int ranks, boolean gpu, boolean projectsDensity) {
    MemoryEstimate steps = ofSteps(plan, settings, ranks, gpu, projectsDensity);
    if (!settings.remapping().isOn()) {
      return steps;
    }
    ZoneShape shape = settings.orders().shape(plan.base());
    int materials = RunMaterials.expected(settings, plan);
    double zones = plan.zonesPerRank(ranks).doubleValue();
    double rows = rows(plan, settings, ranks);
    boolean addsWeight = settings.physics().hasGravity() && !settings.problem().isCase();
    int vectors = addsWeight ? plan.dimension() : 0;
    // One array serves as the points' masses and as the mass matrices' weights, as it does in any
    // case.
    double saved = settings.problem().isCase() ? 0 : zones * shape.points();
    double arrays =
        RemapMemory.bytes(
                shape,
                materials,
                !settings.problem().sources().heating().isEmpty(),
                zones,
                rows,
                gpu)
            + Double.BYTES * (vectors * rows - saved);
    // The pressure of output brings the points' offsets and laws to the host.
    double copies =
        projectsDensity
            ? Double.BYTES
                * zones
                * ((materials > 1 ? 4 : 1) * shape.points()
                    + (2.0 * materials + 3) * shape.l2Dofs())
            : 0;
    return new MemoryEstimate(
        steps.heap + copies + (gpu ? 0 : arrays),
        steps.runtime,
        steps.device + (gpu ? arrays : 0),
        steps.indexShare,
        steps.nodeBits);
  }

  /** A share of all nodes, or those of a cube of zones, whichever is more. */
  private static double rows(MeshPlan plan, HydroSettings settings, int ranks) {
    int dimension = plan.dimension();
    int degree = settings.orders().kinematic();
    double zones = plan.zonesPerRank(ranks).doubleValue();
    int zonesPerCube = plan.base().isSimplicial() ? dimension * (dimension - 1) : 1;
    return Math.max(
        plan.nodes(degree).doubleValue() * (zones / plan.zones().doubleValue()),
        Math.pow(degree * Math.pow(zones / zonesPerCube, 1.0 / dimension) + 1, dimension));
  }

  /** For each zone: what the update leaves to the force, and a built-in problem's mass weights. */
  private static int keptAtPoints(FieldProgram program, HydroSettings settings, boolean gpu) {
    int points = program.shape().points();
    return (gpu ? points * program.storedPerPoint() : program.keptPerZone())
        + (settings.problem().isCase() ? 0 : points);
  }

  private static MemoryEstimate ofSteps(
      MeshPlan plan, HydroSettings settings, int ranks, boolean gpu, boolean projectsDensity) {
    int dimension = plan.dimension();
    FieldProgram program = Operators.program(settings, plan.base(), 0);
    ZoneShape shape = program.shape();
    double zones = plan.zonesPerRank(ranks).doubleValue();
    double rows = rows(plan, settings, ranks);
    double zoneNodes = zones * shape.nodes();
    double points = zones * shape.points();
    double l2Dofs = zones * shape.l2Dofs();

    double gravity = !settings.physics().hasGravity() ? 0 : settings.problem().isCase() ? 2 : 1;
    int states = 2 + settings.scheme().storedRates();

    // States and rates, of which the first velocity is no copy; x0, CG's four vectors and its
    // diagonal; point data; the named fields, with
    // the state's energy among them; the restriction.
    double arrays =
        Double.BYTES
                * (rows
                        * (dimension
                                * (2 * states
                                    + 5
                                    + gravity
                                    - (settings.scheme() == Scheme.RK2_AVERAGE ? 0 : 1))
                            + 1)
                    + l2Dofs * (states + 1)
                    + zones * keptAtPoints(program, settings, gpu)
                    + (projectsDensity ? points + 2 * l2Dofs : 0)
                    + zones
                        * program.function().arrays().stream()
                            .mapToInt(field -> field.inZone(shape))
                            .sum())
            + Integer.BYTES * zoneNodes;
    // The numbering and its hash table, the initial fields, and the survey's tables.
    double setup =
        Integer.BYTES * (2 * zoneNodes + 8 * rows)
            + Double.BYTES
                * (rows * (2 * dimension + 2)
                    + zoneNodes * (1 + gravity)
                    + 2 * l2Dofs
                    + 10 * zones);

    // A periodic mesh has a second restriction, for the solver.
    setup += plan.base().periods().isEmpty() ? 0 : Integer.BYTES * zoneNodes;
    SolverMemory solver = SolverMemory.of(program, settings, zones, rows, gpu, projectsDensity);
    arrays += solver.arrays() + (gpu ? 0 : SCRIPT_BYTES_PER_ZONE * zones);
    arrays +=
        settings.physics().viscosity() == Viscosity.LIMITED
            ? SmoothnessIndicator.bytes(zoneNodes, rows)
            : 0;
    if (shape.simplicial() && !settings.fullAssembly()) {
      arrays += SimplexAssembly.bytes(shape, zones);
      setup += Double.BYTES * points;
    }
    arrays += zones * MaterialFields.bytes(settings.physics(), shape);
    arrays +=
        BoundaryConditions.bytes(settings.problem(), shape, zones)
            + SourceTerms.bytes(settings.problem(), shape, zones, rows);
    // The pressure of output brings the masses to the host.
    setup += projectsDensity ? Double.BYTES * points : 0;
    setup += solver.setup() + zones * MaterialFields.hostBytes(settings.physics(), shape);
    double indexShare =
        Math.max(
            indexShare(program, zones, rows, gpu), solver.longestArray() / CpuArray.MAX_LENGTH);
    int nodeBits = plan.nodes(Math.max(2, settings.orders().kinematic())).bitLength();
    double runtime = JVM + solver.library();
    return gpu
        ? new MemoryEstimate(setup, runtime + CUDA_DRIVER, arrays, indexShare, nodeBits)
        : new MemoryEstimate(setup + arrays, runtime, 0, indexShare, nodeBits);
  }

  private static double indexShare(FieldProgram program, double zones, double rows, boolean gpu) {
    double zoneNodes = zones * program.shape().nodes();
    double stored = zones * program.shape().points() * program.storedPerPoint();
    return gpu
        ? Math.max(rows / Restriction.MAX_GPU_ROWS, zoneNodes / CpuArray.MAX_LENGTH)
        : Math.max(stored, 2 * zoneNodes) / CpuArray.MAX_LENGTH;
  }

  /** The resident set. */
  public double host() {
    return heap + runtime;
  }
}
