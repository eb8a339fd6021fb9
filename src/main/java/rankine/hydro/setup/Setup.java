package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.MemoryScope;
import rankine.device.kernel.StateFields;
import rankine.fem.assembly.Assembly;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.LaghosConventions;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.contact.SurfaceWatch;
import rankine.hydro.lagrange.Discretisation;
import rankine.hydro.lagrange.Remapper;
import rankine.hydro.lagrange.SourceTerms;
import rankine.hydro.lagrange.TimeLoop;
import rankine.hydro.mass.Kernels;
import rankine.hydro.mass.Operators;
import rankine.hydro.material.MaterialFields;
import rankine.hydro.remap.Mixture;
import rankine.hydro.settings.Settings;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.RunMaterials;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.physics.Viscosity;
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
  private final BoundaryConditions boundaries;
  private final SurfaceWatch surfaces;
  private final Vector initialPosition;
  private final List<Material> materials;
  private final FieldRegistry registry = new FieldRegistry();
  private final MaterialFields materialFields;
  private final @Nullable SmoothnessIndicator smoothness;
  private final TimeLoop.Start start;
  private Discretisation discretisation;

  /**
   * The caller's scope on the device owns what lasts.
   *
   * @param scope becomes the first discretisation's
   */
  public Setup(
      Machine machine,
      Spaces spaces,
      HydroSettings settings,
      Kernels kernels,
      MemoryScope scope,
      Notices notices) {
    this.machine = machine;
    this.settings = settings;
    Communicator comm = machine.comm();
    Scenario scenario = settings.problem();
    double energy = scenario.laghos().map(LaghosConventions::blastEnergy).orElse(0.0);
    BlastZones origin =
        new BlastZones(spaces, energy, settings.options().get(Settings.ORIGIN_TOLERANCE), comm);
    this.spaces = spaces;
    double[][] positions = spaces.nodePositions(machine.team());
    Layout nodal = spaces.continuousLayout(machine);
    initialPosition = nodal.vector(positions);
    RegionState regions = new RegionState(machine, spaces, settings);
    boundaries =
        new BoundaryConditions(spaces, settings, positions, initialPosition, registry.supplied);
    surfaces = new SurfaceWatch(spaces, scenario, initialPosition);
    smoothness =
        settings.physics().viscosity() == Viscosity.LIMITED
            ? new SmoothnessIndicator(machine, spaces)
            : null;
    ZoneSurvey survey =
        scope.within(() -> new ZoneSurvey(machine, spaces, settings, regions, positions));
    regions.refuseComplaints();
    regions.warnOfUnused(notices);
    inspect(survey, positions, notices);
    origin.deposit(spaces, survey.moments, regions.energy, comm);
    double[][] velocities = finishFirstState(regions, survey, positions);
    State initial =
        new State(
            nodal.vector(positions),
            nodal.vector(velocities),
            spaces.localLayout(machine).vector(regions.energy));
    materials = List.of(regions.materials);
    double length = initialLength(survey.volume(comm));
    materialFields = register(length, notices);
    Optional<RunMaterials> mixed =
        settings.remapping().isOn()
            ? Optional.of(RunMaterials.of(comm, scenario, materials))
            : Optional.empty();
    pending = kernels.forMaterials(mixed.map(all -> all.all().size()).orElse(0));
    discretisation =
        scope.within(
            () -> discretise(survey, mixed.map(all -> mixture(all, survey)).orElse(null), scope));
    if (smoothness != null) {
      smoothness.await();
    }
    Optional<Remapper> remapper =
        mixed.map(all -> scope.within(() -> remapper(all, initial, regions, notices)));
    double timeScale =
        scenario.isCase()
            ? scope.within(
                () ->
                    TimeScale.of(
                        scenario,
                        discretisation,
                        initial,
                        velocities,
                        length,
                        survey.meanDensity(comm)))
            : 1;
    // The time scale's update has given the variables their first values.
    registry.accept();
    registry.supplied.put(StateFields.TIME_SCALE, timeScale);
    double frameEnergy = survey.frameEnergy(machine, scenario, velocities);
    String advice = RemapLimits.advice(settings, spaces.mesh().base());
    start = new TimeLoop.Start(initial, timeScale, frameEnergy, remapper, advice);
  }

  /** Adds a case's blasts to the regions' energy, and returns the velocity by component and row. */
  private double[][] finishFirstState(
      RegionState regions, ZoneSurvey survey, double[][] positions) {
    for (Scenario.Blast blast : settings.problem().blasts()) {
      new PointBlast(spaces, positions, blast)
          .deposit(survey.moments, regions.energy, machine.comm());
    }
    double[][] velocities = regions.velocities(positions, survey.zoneDiagonals, machine.team());
    spaces.constrain(velocities);
    boundaries.impose(velocities);
    return velocities;
  }

  private Remapper remapper(
      RunMaterials mixed, State initial, RegionState regions, Notices notices) {
    Remapper made = new Remapper(discretisation, settings, mixed.all(), notices);
    made.start(initial, mixed.ofZones(), regions.cuts());
    return made;
  }

  private void inspect(ZoneSurvey survey, double[][] positions, Notices notices) {
    Communicator comm = machine.comm();
    survey.refuseTangles(comm);
    if (settings.remapping().isOn()) {
      RemapLimits.checkZones(comm, spaces, settings.problem(), survey, positions);
    }
    survey.warnOfNegativeMass(comm, notices);
    if (smoothness == null && settings.physics().viscosity() != Viscosity.NONE) {
      survey.warnOfGrading(
          comm,
          settings.problem().isCase()
              ? "Put viscosity = 'limited' in the case's [run]."
              : "Use zones of one size, or write the problem as a case (--case).",
          notices);
    }
  }

  private MaterialFields register(double length, Notices notices) {
    registry
        .supplied
        .put(StateFields.INITIAL_POSITION, initialPosition.local())
        .put(StateFields.LENGTH, length)
        .put(
            settings.physics().laws().field(),
            machine
                .device()
                .doubles(settings.physics().laws().parameters(materials, spaces.batching())));
    if (smoothness != null) {
      registry.supplied.put(StateFields.smoothness(spaces.dimension()), smoothness.result());
    }
    registry.setClock(0, 0);
    registry.add(settings.physics().variables(), spaces, machine.device());
    return new MaterialFields(registry, spaces, settings, materials, initialPosition, notices);
  }

  private Mixture mixture(RunMaterials mixed, ZoneSurvey survey) {
    return new Mixture(
        spaces,
        settings.physics(),
        mixed.all(),
        !settings.problem().sources().heating().isEmpty(),
        initialPosition,
        survey.pointMasses,
        registry.supplied);
  }

  /** h0 = (V / (N V_reference))^(1/d) / k. */
  private double initialLength(double volume) {
    double meanVolume = volume / (double) spaces.mesh().zoneCount();
    return StrictMath.pow(meanVolume / spaces.element().volume(), 1.0 / spaces.dimension())
        / spaces.orders().kinematic();
  }

  private Discretisation discretise(
      ZoneSurvey survey, @Nullable Mixture mixture, MemoryScope scope) {
    Operators operators =
        pending.bind().apply(spaces, survey.masses(), boundaries.constraints().projectors());
    boundaries.renew(survey.massWeights);
    Assembly.LocalMass energySolver =
        operators
            .assembly()
            .localMass(
                survey.massWeights,
                mixture == null ? survey.localInverseDiagonal : mixture.localInverseDiagonal);
    energySolver.prepare();
    materialFields.renew(survey.pointMasses, survey.moments);
    registry.supplied.put(StateFields.MASS, survey.pointMasses);
    return new Discretisation(
        machine,
        spaces,
        operators.assembly(),
        operators.velocitySolver(),
        energySolver,
        initialPosition,
        survey.pointMasses,
        registry,
        materialFields,
        mixture == null ? spaces.localLayout(machine).vector(survey.moments) : mixture.moments,
        materials,
        boundaries,
        settings.physics().hasGravity() ? gravity(survey) : null,
        sources(mixture),
        mixture,
        settings.physics().symmetry(),
        smoothness,
        scope);
  }

  private Optional<SourceTerms> sources(@Nullable Mixture mixture) {
    return Optional.of(settings.problem())
        .filter(scenario -> scenario.sources().isOn())
        .map(
            scenario ->
                new SourceTerms(
                    spaces, scenario, initialPosition, registry.supplied, materials, mixture));
  }

  /** Mv g = g × the row sums, taken before the walls' rows are dropped. */
  private Discretisation.Gravity gravity(ZoneSurvey survey) {
    double[] rowSums = spaces.assemble(survey.zoneRowSums);
    double[][] weight =
        Arrays.stream(settings.physics().gravity())
            .mapToObj(pull -> Arrays.stream(rowSums).map(mass -> mass * pull).toArray())
            .toArray(double[][]::new);
    Vector whole = initialPosition.layout().vector(weight);
    spaces.constrain(weight, spaces.restriction().forceFixed());
    Vector force =
        settings.problem().isCase() || settings.remapping().isOn()
            ? initialPosition.layout().vector()
            : whole;
    force.write(weight);
    return new Discretisation.Gravity(force, whole);
  }

  /**
   * Forms the masses, operators and solvers anew, on these nodes. The compiled kernels, the first
   * mesh with its h0, the materials and the walls all stay. A refusal changes nothing.
   */
  public void rebuild(double[][] positions, Contents contents) {
    if (settings.remapping().isOn()) {
      throw new BadInputException(
          "a run with a remap cannot be rebuilt, as a density does not say what its mixed zones hold. Build it without the remap.");
    }
    MemoryScope scope = machine.device().scope();
    ZoneSurvey survey;
    try {
      survey = scope.within(() -> new ZoneSurvey(machine, spaces, settings, contents, positions));
      survey.refuseTangles(machine.comm());
      survey.demandMass(machine.comm());
    } catch (RuntimeException e) {
      scope.close();
      throw e;
    }
    discretisation.close();
    discretisation = scope.within(() -> discretise(survey, null, scope));
  }

  public Discretisation discretisation() {
    return discretisation;
  }

  public SurfaceWatch surfaces() {
    return surfaces;
  }

  /** With the state at t = 0, until the caller steps on in it. */
  public TimeLoop.Start start() {
    return start;
  }

  /** Keeps of a change of velocity, by component and row, what the walls allow. */
  public void allow(double[][] change, Vector scratch) {
    spaces.constrain(change);
    boundaries
        .constraints()
        .projectors()
        .ifPresent(
            walls -> {
              scratch.write(change);
              walls.project(scratch.local());
              System.arraycopy(scratch.read(), 0, change, 0, change.length);
            });
  }

  @Override
  public void close() {
    start.remapper().ifPresent(Remapper::close);
    discretisation.close();
    boundaries.close();
    if (smoothness != null) {
      smoothness.close();
    }
  }
}
