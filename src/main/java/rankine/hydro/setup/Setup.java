package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.MemoryScope;
import rankine.device.kernel.StateFields;
import rankine.fem.assembly.Assembly;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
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
import rankine.hydro.remap.Filler;
import rankine.hydro.remap.Mixture;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.RunMaterials;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.support.BadInputException;
import rankine.support.Notices;

/**
 * A problem put on a rank's zones: what lasts for the whole run, and the {@link Discretisation},
 * which can be built again. The methods that build are collective.
 */
public final class Setup implements AutoCloseable {
  /** The nodes of all zones from which on a step of set-up leaves tens of megabytes of garbage. */
  private static final int MANY_NODES = 1 << 20;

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
    this.spaces = spaces;
    Communicator comm = machine.comm();
    Scenario scenario = settings.problem();
    FirstState first = new FirstState(machine, spaces, settings, registry.supplied, scope, notices);
    initialPosition = first.position;
    boundaries = first.boundaries;
    surfaces = first.surfaces;
    smoothness = first.smoothness;
    materials = first.materials;
    ZoneSurvey survey = first.survey;
    State initial = first.state;
    // The many objects of walls that follow no axis would make a collection slow.
    if (boundaries.constraints().projectors().isEmpty()) {
      collectGarbage(machine, spaces);
    }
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
        mixed.map(all -> scope.within(() -> remapper(all, initial, first.cuts, notices)));
    double timeScale =
        scenario.isCase()
            ? scope.within(
                () ->
                    TimeScale.of(
                        scenario,
                        discretisation,
                        initial,
                        first.flow,
                        length,
                        survey.meanDensity(comm)))
            : 1;
    // The time scale's update has given the variables their first values.
    registry.accept();
    registry.supplied.put(StateFields.TIME_SCALE, timeScale);
    String advice = RemapLimits.advice(settings, spaces.mesh().base());
    start = new TimeLoop.Start(initial, timeScale, first.frameEnergy, remapper, advice);
  }

  /**
   * For a GPU the launcher starts with a large heap, which would else never use the memory of
   * set-up's earlier steps again.
   */
  public static void collectGarbage(Machine machine, Spaces spaces) {
    if (machine.device().isAsynchronous() && spaces.restriction().nodeRows().length > MANY_NODES) {
      // The threads hold on to their last job, and to its arrays.
      machine.team().together(machine.team().size(), _ -> {});
      System.gc();
    }
  }

  private Remapper remapper(
      RunMaterials mixed, State initial, Map<Integer, Filler.Cut> cuts, Notices notices) {
    Remapper made = new Remapper(discretisation, settings, mixed.all(), notices);
    made.start(initial, mixed.ofZones(), cuts);
    return made;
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
