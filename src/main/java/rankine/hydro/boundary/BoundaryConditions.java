package rankine.hydro.boundary;

import java.util.Optional;
import rankine.device.DoubleArray;
import rankine.fem.assembly.Assembly;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scenario;
import rankine.hydro.Work;
import rankine.hydro.setup.Setup;
import rankine.hydro.setup.ZoneSurvey;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/**
 * What acts on a case's gas from outside, and the work that it does. The work is integrated from
 * the forces with the scheme's own weights, so the energy balance is a check and no identity.
 */
public final class BoundaryConditions {
  private final Optional<Vector> weight;
  private final Optional<AppliedPressure> pressure;
  private final Optional<Pistons> pistons;
  private final Optional<CurvedWalls> curvedWalls;
  private final Optional<PistonDrive> drive;
  private final Optional<BoundaryFormulas> formulas;
  private Work done = Work.NONE;
  private Work attempt = Work.NONE;

  /**
   * The pistons' velocity w, which is zero on all other rows.
   *
   * @param momentum Mv w
   * @param ones in the energy's space, whose basis sums to one
   */
  public record Pistons(
      Assembly assembly, Vector velocity, Vector momentum, Vector ones, Vector scratch) {
    /** Collective. */
    public static Pistons of(
        Machine machine, Spaces spaces, Assembly assembly, ZoneSurvey survey, double[][] velocity) {
      int points = spaces.shape().points();
      double[] masses =
          new double[Math.toIntExact(spaces.batching().length(spaces.zoneCount(), points))];
      survey.massWeights.read(0, masses, masses.length);
      ZoneMap values = spaces.rule().values();
      ZoneMap fromPoints = values.transposed();
      double[][] momentum = new double[velocity.length][];
      for (int c = 0; c < velocity.length; c++) {
        double[][] component = {velocity[c]};
        double[] atNodes = new double[survey.zoneDiagonals.length];
        new HostSweep(spaces, machine.team())
            .run(
                block ->
                    block.write(
                        block.apply(
                            fromPoints,
                            block.product(
                                block.read(masses, points),
                                block.apply(values, block.gather(component)[0]))),
                        atNodes,
                        0));
        momentum[c] = spaces.assemble(atNodes);
      }
      Layout nodal = spaces.continuousLayout(machine);
      Layout local = spaces.localLayout(machine);
      double[] ones = new double[local.rows()];
      for (int k = 0, l2Dofs = spaces.shape().l2Dofs(); k < spaces.zoneCount() * l2Dofs; k++) {
        ones[spaces.batching().at(k / l2Dofs, l2Dofs, k % l2Dofs)] = 1;
      }
      return new Pistons(
          assembly,
          Setup.vector(nodal, velocity),
          Setup.vector(nodal, momentum),
          Setup.vector(local, ones),
          local.vector());
    }

    /** w · (Mv a + F 1). */
    double power(Vector acceleration) {
      assembly.work(velocity, scratch);
      return momentum.dot(acceleration) + scratch.dot(ones);
    }
  }

  /** The weight is Mv g, the held components included. */
  public BoundaryConditions(
      Optional<Vector> weight,
      Optional<AppliedPressure> pressure,
      Optional<Pistons> pistons,
      Optional<CurvedWalls> curvedWalls,
      Optional<PistonDrive> drive,
      Optional<BoundaryFormulas> formulas) {
    this.curvedWalls = curvedWalls;
    this.drive = drive;
    this.formulas = formulas.filter(BoundaryFormulas::areUsed);
    this.weight = weight;
    this.pressure = pressure;
    this.pistons = pistons;
  }

  /** How many continuous vectors it holds in such a run. */
  public static int vectors(HydroSettings settings, int dimension) {
    return settings.problem() instanceof Scenario scenario
        ? (settings.hasGravity(dimension) ? 1 : 0)
            + (scenario.hasPressure() ? 1 : 0)
            + (scenario.hasPiston() ? 2 : 0)
            + (scenario.has(Scenario.Piston.class) ? 2 : 0)
        : 0;
  }

  /** Nothing, at no cost. */
  public static BoundaryConditions none() {
    return new BoundaryConditions(
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  /** Whether a formula gives a pressure or a piston's velocity. */
  public boolean vary() {
    return formulas.isPresent();
  }

  /** Begins an attempt at a step from that state. Collective. */
  public void begin(Vector position, Vector velocity, double time, double dt) {
    drive.ifPresent(moving -> moving.begin(position, velocity, time, dt));
  }

  /** Collective. */
  public void update(Vector position, double time) {
    pressure.ifPresent(load -> load.update(position, time));
  }

  /** Completes the solution of a velocity solve that {@link #applyConstraints} has prepared. */
  public void addPistons(Vector acceleration) {
    drive.ifPresent(moving -> moving.addAcceleration(acceleration));
  }

  /** A formula's value that was not finite, since the last call. Collective. */
  public Optional<String> takeComplaint() {
    return formulas.flatMap(BoundaryFormulas::takeComplaint);
  }

  /** Prepares a force for the velocity solve. See {@link CurvedWalls#applyConstraints}. */
  public void applyConstraints(
      Vector position, Vector velocity, double lead, double duration, Vector force) {
    drive.ifPresent(moving -> moving.subtractInertia(force));
    curvedWalls.ifPresent(
        walls -> walls.applyConstraints(position, velocity, lead, duration, force));
  }

  public void addPressure(Vector force) {
    pressure.ifPresent(load -> force.combine(force, 1, load.force()));
  }

  /** Counts a stage's power for that long. The point data must be the stage's. Collective. */
  public void count(double duration, Vector velocity, Vector acceleration) {
    double boundaries =
        pressure.map(load -> load.force().dot(velocity)).orElse(0.0)
            + curvedWalls.map(walls -> walls.power(velocity)).orElse(0.0);
    if (pistons.isPresent()) {
      // A piston supplies what the other forces leave of Mv a.
      Vector driven = pistons.get().velocity();
      drive.ifPresent(moving -> moving.follow(velocity, driven, pistons.get().momentum()));
      boundaries +=
          pistons.get().power(acceleration)
              - weight.map(driven::dot).orElse(0.0)
              - pressure.map(load -> load.force().dot(driven)).orElse(0.0);
    }
    attempt = attempt.plus(duration, new Work(boundaries, weight.map(velocity::dot).orElse(0.0)));
  }

  /** Takes up the points' masses after a remap has changed them in place. Collective. */
  public void renew(PartialAssembly assembly, DoubleArray masses) {
    drive.ifPresent(PistonDrive::formColumns);
    pistons.ifPresent(
        moving -> assembly.weightedSquare(masses, moving.velocity(), moving.momentum()));
  }

  /** Ends an attempt at a step. */
  public void commitWork(boolean accepted) {
    done = accepted ? done.plus(1, attempt) : done;
    attempt = Work.NONE;
  }

  public Work work() {
    return done;
  }

  public void resume(Work before) {
    done = before;
  }

  /** Frees what was made for one set of masses. */
  public void close() {
    drive.ifPresent(PistonDrive::close);
  }
}
