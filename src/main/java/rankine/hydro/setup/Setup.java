package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.MemoryScope;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.RoughnessKernels;
import rankine.device.kernel.StateFields;
import rankine.fem.assembly.Assembly;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Remapping;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.hydro.Work;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.lagrange.Remapper;
import rankine.hydro.mass.JacobiSolver;
import rankine.hydro.mass.Kernels;
import rankine.hydro.mass.Operators;
import rankine.hydro.mass.VelocitySolver;
import rankine.hydro.remap.Mixture;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.mesh.partition.Subdomain;
import rankine.physics.Material;
import rankine.physics.PointPhysics;
import rankine.physics.Viscosity;
import rankine.physics.eos.MixedGas;
import rankine.support.BadInputException;
import rankine.support.Notices;

/**
 * A problem put on a rank's zones: what lasts for the whole run, and the {@link Discretisation},
 * which can be built again. The methods that build are collective.
 */
public final class Setup implements AutoCloseable {
  private final Machine machine;
  private final HydroSettings settings;
  private final Operators.Pending pending;
  private final Spaces spaces;
  private final Boundaries boundaries;
  private final State initial;
  private final Vector initialPosition;
  private final List<Material> materials;
  private final FieldValues supplied = new FieldValues();
  private final double timeScale;
  private final @Nullable SmoothnessIndicator roughness;
  private final @Nullable Remapper remapper;
  private Discretisation discretisation;

  /**
   * The caller's scope on the device owns what lasts.
   *
   * @param scope becomes the first discretisation's
   */
  public Setup(
      Machine machine,
      Subdomain subdomain,
      HydroSettings settings,
      Remapping remapping,
      Kernels kernels,
      MemoryScope scope,
      Notices notices) {
    this.machine = machine;
    this.settings = settings;
    Communicator comm = machine.comm();
    InitialConditions recipe =
        InitialConditions.of(settings.problem(), subdomain.mesh().dimension());
    BlastZones origin =
        new BlastZones(subdomain, recipe.originBlast(), settings.originTolerance(), comm);
    spaces = new Spaces(subdomain, settings.orders(), kernels.batching(), comm);
    double[][] positions = spaces.nodePositions(machine.team());
    RegionState regions =
        new RegionState(machine, spaces, recipe, settings.problem().laws(), notices);
    boundaries =
        recipe
            .boundaries()
            .<Boundaries>map(
                scenario -> new ConditionedBoundaries(machine, spaces, scenario, positions))
            .orElse(Boundaries.BY_ATTRIBUTE);
    ZoneSurvey survey =
        scope.within(
            () -> new ZoneSurvey(machine, spaces, settings, regions, positions, remapping.isOn()));
    regions.refuseComplaints();
    survey.refuseTangles(comm);
    if (remapping.isOn()) {
      RemapLimits.checkZones(comm, spaces, recipe, survey, positions);
    }
    survey.warnOfNegativeMass(comm, notices);
    origin.deposit(spaces, survey.moments, regions.energy, comm);
    for (Scenario.Blast blast : recipe.blasts()) {
      new PointBlast(spaces, positions, blast).deposit(survey.moments, regions.energy, comm);
    }
    double[][] velocities = regions.velocities(positions, survey.zoneDiagonals, machine.team());
    spaces.constrain(velocities);
    boundaries.impose(velocities);

    Layout nodal = spaces.continuousLayout(machine);
    initial =
        new State(
            vector(nodal, positions),
            vector(nodal, velocities),
            vector(spaces.localLayout(machine), regions.energy));
    initialPosition = vector(nodal, positions);
    materials = List.of(regions.materials);
    double length = initialLength(spaces, survey.volume(comm));
    roughness = prepareViscosity(survey, notices);
    supplied.put(StateFields.INITIAL_POSITION, initialPosition.local());
    supplied.put(
        settings.problem().laws().field(),
        machine.device().doubles(regions.zoneParameters(length)));
    RunMaterials mixed =
        remapping.isOn() ? RunMaterials.of(comm, settings.problem(), materials) : null;
    pending = kernels.forMaterials(mixed == null ? 0 : mixed.all().size());
    discretisation = scope.within(() -> discretise(survey, mixture(mixed, survey), scope));
    remapper = mixed == null ? null : scope.within(() -> remapper(remapping, mixed, notices));
    timeScale = scope.within(() -> timeScale(survey, velocities, length));
    supplied.put(PointPhysics.TIME_SCALE, timeScale);
  }

  private double timeScale(ZoneSurvey survey, double[][] velocities, double length) {
    return settings.problem() instanceof Scenario scenario
        ? TimeScale.of(
            scenario,
            discretisation,
            initial,
            velocities,
            length,
            survey.meanDensity(machine.comm()))
        : 1;
  }

  private @Nullable Mixture mixture(@Nullable RunMaterials mixed, ZoneSurvey survey) {
    if (mixed == null) {
      return null;
    }
    RemapLimits.checkMaterials(mixed.all());
    List<Mixture.Gas> gases =
        mixed.all().stream()
            .map(
                material ->
                    MixedGas.admits(material.law())
                        ? new Mixture.Gas(MixedGas.gamma(material), MixedGas.stiffness(material))
                        : new Mixture.Gas(Double.NaN, Double.NaN))
            .toList();
    Mixture mixture = Mixture.allocate(spaces, gases, initialPosition, survey.pointMasses);
    supplied.put(MixedGas.OFFSET, mixture.offsets()).put(MixedGas.LAWS, mixture.derived().laws());
    return mixture;
  }

  private Remapper remapper(Remapping remapping, RunMaterials mixed, Notices notices) {
    Remapper made =
        new Remapper(
            discretisation,
            settings,
            remapping,
            mixed.all(),
            boundaries.forRemap(),
            remapSolver(),
            notices);
    made.start(initial, mixed.ofZones());
    return made;
  }

  /** The run's own, unless that adds the acceleration along curved walls. */
  private VelocitySolver remapSolver() {
    Optional<ConjugateGradient.Walls> walls = boundaries.walls();
    if (walls.map(ConjugateGradient.Walls::addOffset).isEmpty()) {
      return discretisation.velocitySolver();
    }
    PartialAssembly assembly = (PartialAssembly) discretisation.assembly();
    Layout nodal = initialPosition.layout();
    return JacobiSolver.of(
        nodal,
        assembly,
        assembly.kernels().mass(discretisation.pointMasses()),
        nodal.withComponents(1).vector(),
        walls.map(each -> new ConjugateGradient.Walls(each.kernels(), null)),
        settings.stop());
  }

  /** Returns what the limited viscosity needs, if that is the run's. */
  private @Nullable SmoothnessIndicator prepareViscosity(ZoneSurvey survey, Notices notices) {
    if (settings.viscosity() == Viscosity.LIMITED) {
      SmoothnessIndicator made = new SmoothnessIndicator(machine, spaces);
      supplied.put(RoughnessKernels.ROUGHNESS, made.result());
      return made;
    }
    if (settings.viscosity() != Viscosity.NONE) {
      survey.warnOfGrading(
          machine.comm(),
          settings.problem() instanceof Scenario
              ? "Put viscosity = 'limited' in the case's [run]."
              : "Use zones of one size, or write the problem as a case (--case).",
          notices);
    }
    return null;
  }

  /** h0 = (V / (N V_reference))^(1/d) / k. */
  private static double initialLength(Spaces spaces, double volume) {
    double meanVolume = volume / (double) spaces.mesh().zoneCount();
    return StrictMath.pow(meanVolume / spaces.element().volume(), 1.0 / spaces.dimension())
        / spaces.orders().kinematic();
  }

  private Discretisation discretise(
      ZoneSurvey survey, @Nullable Mixture mixture, MemoryScope scope) {
    Operators operators = pending.bind().apply(spaces, survey, boundaries.walls());
    double[][] weight = settings.hasGravity(spaces.dimension()) ? weight(survey) : new double[0][];
    Optional<Vector> whole =
        weight.length > 0 && (mixture != null || settings.problem() instanceof Scenario)
            ? Optional.of(vector(spaces.continuousLayout(machine), weight))
            : Optional.empty();
    BoundaryConditions conditions = boundaries.boundaries(operators.assembly(), survey, whole);
    spaces.constrain(weight);
    Assembly.LocalMass energySolver =
        operators
            .assembly()
            .localMass(
                survey.massWeights,
                mixture == null
                    ? survey.localInverseDiagonal
                    : mixture.derived().localInverseDiagonal());
    energySolver.prepare();
    return new Discretisation(
        machine,
        spaces,
        operators.assembly(),
        operators.velocitySolver(),
        energySolver,
        initialPosition,
        survey.pointMasses,
        supplied.put(StateFields.MASS, survey.pointMasses),
        mixture == null
            ? vector(spaces.localLayout(machine), survey.moments)
            : mixture.derived().moments(),
        materials,
        conditions,
        weight.length > 0 ? vector(spaces.continuousLayout(machine), weight) : null,
        whole.orElse(null),
        mixture,
        settings.problem().symmetry(),
        roughness,
        scope);
  }

  /** Mv g = g × the row sums, taken before the walls' rows are dropped. */
  private double[][] weight(ZoneSurvey survey) {
    double[] rowSums = spaces.assemble(survey.zoneRowSums);
    double[][] weight = new double[spaces.dimension()][];
    Arrays.setAll(
        weight,
        c -> Arrays.stream(rowSums).map(mass -> mass * settings.problem().gravity(c)).toArray());
    return weight;
  }

  /**
   * Forms the masses, operators and solvers anew, on these nodes. The compiled kernels, the first
   * mesh with its h0, the materials, the walls and the work done all stay. A refusal changes
   * nothing.
   */
  public void rebuild(double[][] positions, Contents contents) {
    if (remapper != null) {
      throw new BadInputException(
          "a run with a remap cannot be rebuilt, as a density does not say what its mixed zones hold. Build it without the remap.");
    }
    MemoryScope scope = machine.device().scope();
    ZoneSurvey survey;
    try {
      survey =
          scope.within(() -> new ZoneSurvey(machine, spaces, settings, contents, positions, false));
      survey.refuseTangles(machine.comm());
      survey.demandMass(machine.comm());
    } catch (RuntimeException e) {
      scope.close();
      throw e;
    }
    Work done = discretisation.boundaries().work();
    discretisation.close();
    discretisation = scope.within(() -> discretise(survey, null, scope));
    discretisation.boundaries().resume(done);
  }

  public Discretisation discretisation() {
    return discretisation;
  }

  public Optional<Remapper> remapper() {
    return Optional.ofNullable(remapper);
  }

  /** The state at t = 0, until the caller steps on in it. */
  public State initialState() {
    return initial;
  }

  /** The time against which a step or a rate counts as small; 1 under Laghos's conventions. */
  public double timeScale() {
    return timeScale;
  }

  /** Keeps of a change of velocity, by component and row, what the walls allow. */
  public void allow(double[][] change) {
    spaces.constrain(change);
    boundaries.project(change);
  }

  public static Vector vector(Layout layout, double[]... components) {
    Vector vector = layout.vector();
    vector.write(components);
    return vector;
  }

  @Override
  public void close() {
    if (remapper != null) {
      remapper.close();
    }
    discretisation.close();
    boundaries.close();
    if (roughness != null) {
      roughness.close();
    }
  }
}
