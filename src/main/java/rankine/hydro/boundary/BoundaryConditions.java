package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.DoubleArray;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.ZoneShape;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.formula.Profile;

/**
 * What acts on a case's gas at its boundary, and the work that it does. That work is integrated
 * from the forces with the scheme's own weights, so the energy balance is a check and no identity.
 * All of a stage's part runs on the device. The methods are collective.
 */
public final class BoundaryConditions implements AutoCloseable {
  private final Communicator comm;
  private final Stage stage;
  private final WallConstraints constraints;
  private final Optional<MovingWalls> moving;
  private final List<AppliedPressure> pressures;
  private final Optional<Openings> openings;
  private final Optional<OutsidePressure> outside;
  private final Optional<WallSprings> springs;
  private final boolean hasFormulas;
  private final DriveLimit driveLimit;

  /** Until the first velocity is set. */
  private @Nullable WallSetup setup;

  /**
   * Gives the spaces a case's held components. Under Laghos's conventions the spaces hold the walls
   * by themselves.
   *
   * @param positions by component and row
   * @param initialPosition the same on the device
   * @param fields those of the point function
   */
  public BoundaryConditions(
      Spaces spaces,
      HydroSettings settings,
      double[][] positions,
      Vector initialPosition,
      FieldValues fields) {
    Machine machine = initialPosition.layout().machine();
    comm = machine.comm();
    stage = new Stage(initialPosition);
    Scenario scenario = settings.problem();
    hasFormulas =
        scenario.conditions().stream()
            .flatMap(condition -> condition.drives().stream())
            .anyMatch(Profile::varies);
    if (!scenario.isCase()) {
      constraints = WallConstraints.none();
      moving = Optional.empty();
      pressures = List.of();
      openings = Optional.empty();
      outside = Optional.empty();
      springs = Optional.empty();
      driveLimit = new DriveLimit();
      return;
    }
    Faces boundary = Faces.of(machine, spaces, scenario, positions);
    SeamLimits.check(boundary, settings.stepping().finalTime());
    driveLimit = new DriveLimit(boundary);
    Optional<byte[]> held = spaces.isSimplicial() ? Optional.empty() : PlainWalls.held(boundary);
    held.ifPresent(bits -> spaces.replaceWalls(bits, bits));
    setup = held.isPresent() ? null : new WallSetup(boundary, settings, stage);
    constraints = setup == null ? WallConstraints.none() : setup.constraints;
    moving = setup == null ? Optional.empty() : setup.moving;
    openings = scenario.isOpen() ? Optional.of(new Openings(boundary)) : Optional.empty();
    outside =
        openings.map(open -> new OutsidePressure(boundary, open, stage, initialPosition, fields));
    pressures = new ArrayList<>();
    scenario.conditions().stream()
        .filter(condition -> AppliedPressure.acts(condition, spaces.dimension()))
        .forEach(condition -> pressures.add(AppliedPressure.of(boundary, condition, stage)));
    outside.ifPresent(open -> pressures.add(open.force));
    springs =
        scenario.walls().isEmpty()
            ? Optional.empty()
            : Optional.of(new WallSprings(boundary, stage));
    springs.ifPresent(walls -> pressures.add(walls.force));
    if (settings.remapping().isOn()) {
      // The nodes of a free surface stay with the material, so nothing crosses it.
      constraints.pinned().or(boundary.allRowsWhere(BoundaryCondition::isSurface));
    }
  }

  /** In a case that has open boundaries. */
  public Optional<Openings> openings() {
    return openings;
  }

  /** This rank's limit on the last attempt, as the rate of a point is. */
  public double rate() {
    return outside.map(OutsidePressure::rate).orElse(0.0);
  }

  /**
   * Gives the first velocity, by component and row, the walls' normal velocities. It is called
   * once.
   */
  public void impose(double[][] velocities) {
    if (setup != null) {
      setup.impose(velocities);
      setup = null;
    }
  }

  /** The device's memory for the boundary of a rank with so many zones, at most. */
  public static double bytes(Scenario scenario, ZoneShape shape, double zones) {
    int dimension = shape.dimension();
    double layer = Math.min(zones, 2 * dimension * Math.pow(zones, 1 - 1.0 / dimension));
    return scenario.isCase()
        ? Double.BYTES * layer * (1.5 * shape.points() + 8.0 * dimension * shape.nodes())
        : 0;
  }

  /** Whether a formula in place or time drives the boundary. */
  public boolean hasFormulas() {
    return hasFormulas;
  }

  public DriveLimit driveLimit() {
    return driveLimit;
  }

  public WallConstraints constraints() {
    return constraints;
  }

  /** Takes up the mass matrix's weights, at first and after each change. */
  public void renew(DoubleArray massWeights) {
    moving.ifPresent(walls -> walls.renew(massWeights));
    springs.ifPresent(walls -> walls.renew(massWeights));
  }

  /** Makes the one-sided walls as stiff as the run's time scale allows. */
  public void setTimeScale(double timeScale) {
    springs.ifPresent(walls -> walls.rate = 1 / timeScale);
  }

  /** What those walls ask of the step, as the rate of a point does. */
  public double wallRate() {
    return springs.isEmpty() ? 0 : springs.get().rate;
  }

  /** Begins an attempt at a step from that state. */
  public void begin(State from, double time, double dt) {
    stage.position = from.position();
    stage.velocity = from.velocity();
    stage.start = time;
    stage.length = dt;
    moving.ifPresent(MovingWalls::begin);
  }

  /**
   * Adds the pressures to the force of a stage, which lies that share of the way through the
   * attempt.
   */
  public void addForces(State at, double share, Vector force) {
    stage.position = at.position();
    stage.velocity = at.velocity();
    stage.share = share;
    stage.result = force;
    for (AppliedPressure pressure : pressures) {
      pressure.apply();
    }
  }

  /** Prepares that force for the velocity solve, whose result is to change this velocity. */
  public void applyConstraints(Vector velocity) {
    stage.velocity = velocity;
    moving.ifPresent(MovingWalls::applyConstraints);
  }

  /** Completes the acceleration that the solve has left in place of the force. */
  public void complete() {
    moving.ifPresent(MovingWalls::complete);
  }

  /** Counts the stage's power at this velocity, for that long. */
  public void countWork(double duration, Vector velocity) {
    stage.duration = duration;
    stage.velocity = velocity;
    for (AppliedPressure pressure : pressures) {
      pressure.countWork();
    }
    moving.ifPresent(MovingWalls::countWork);
  }

  /** The work that was counted since the last call. */
  public double takeWork() {
    if (moving.isEmpty() && pressures.isEmpty()) {
      return 0;
    }
    double work = moving.isEmpty() ? 0 : moving.get().takeWork();
    for (AppliedPressure pressure : pressures) {
      work += pressure.work.take();
    }
    return comm.sum(work);
  }

  /** A formula's value that was not finite, since the last call. */
  public Optional<String> takeComplaint() {
    if (!hasFormulas && openings.isEmpty()) {
      return Optional.empty();
    }
    String complaint = moving.isEmpty() ? "" : moving.get().faults.take();
    for (AppliedPressure pressure : pressures) {
      String own = pressure.faults.take();
      complaint = complaint.isEmpty() ? own : complaint;
    }
    return comm.firstMessage(complaint);
  }

  @Override
  public void close() {
    pressures.forEach(AppliedPressure::close);
    moving.ifPresent(MovingWalls::close);
  }
}
