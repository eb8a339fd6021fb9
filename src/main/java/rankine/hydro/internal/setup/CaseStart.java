package rankine.hydro.internal.setup;

import java.util.List;
import java.util.Optional;
import rankine.device.DoubleArray;
import rankine.fem.Assembly;
import rankine.fem.BoundaryFace;
import rankine.fem.Spaces;
import rankine.hydro.Scenario;
import rankine.hydro.internal.boundary.AppliedPressure;
import rankine.hydro.internal.boundary.CurvedWalls;
import rankine.hydro.internal.boundary.Slip;
import rankine.hydro.internal.boundary.Surroundings;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Machine;
import rankine.support.Notices;

/** Puts a case on a rank's spaces. */
final class CaseStart implements Start {
  private final Machine machine;
  private final Spaces spaces;
  private final Scenario scenario;
  private final double[][] positions;
  private final RegionState regions;
  private final List<BoundaryFace> faces;
  private final Slip slip;
  private final DoubleArray projectors;
  private final Optional<CurvedWalls> curvedWalls;

  /** Gives the spaces the case's walls. Collective. */
  CaseStart(
      Machine machine, Spaces spaces, Scenario scenario, double[][] positions, Notices notices) {
    this.machine = machine;
    this.spaces = spaces;
    this.scenario = scenario;
    this.positions = positions;
    regions = new RegionState(machine, spaces, scenario, notices);
    faces = BoundaryFace.all(spaces);
    slip = new Slip(machine.comm(), spaces, scenario, faces, positions);
    spaces.replaceWalls(slip.held);
    projectors = machine.device().doubles(slip.projectorEntries());
    curvedWalls =
        machine.comm().max(slip.sliders.size()) == 0
            ? Optional.empty()
            : Optional.of(new CurvedWalls(machine, spaces, slip, positions, projectors));
  }

  @Override
  public InitialState state() {
    return regions;
  }

  @Override
  public void check() {
    regions.refuseComplaints();
  }

  @Override
  public void deposit(ZoneSurvey survey) {
    for (Scenario.Blast blast : scenario.blasts()) {
      new PointBlast(spaces, positions, blast)
          .deposit(survey.moments, survey.energy, machine.comm());
    }
  }

  @Override
  public double[][] velocities(ZoneSurvey survey) {
    double[][] velocities = regions.velocities(positions, survey.zoneDiagonals, machine.team());
    spaces.constrain(velocities);
    slip.impose(velocities);
    return velocities;
  }

  @Override
  public Optional<ConjugateGradient.Walls> walls() {
    int[] rows = slip.projectedRows();
    if (machine.comm().max(rows.length) == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new ConjugateGradient.Walls(
            machine.device().wallKernels(rows, projectors),
            curvedWalls.isPresent() ? curvedWalls.get()::addAcceleration : null));
  }

  @Override
  public Surroundings surroundings(Assembly assembly, ZoneSurvey survey, double[][] weight) {
    return new Surroundings(
        weight.length > 0
            ? Optional.of(Setup.vector(spaces.continuousLayout(machine), weight))
            : Optional.empty(),
        scenario.hasPressure()
            ? Optional.of(new AppliedPressure(machine, spaces, scenario, faces))
            : Optional.empty(),
        scenario.hasPiston()
            ? Optional.of(Surroundings.Pistons.of(machine, spaces, assembly, survey, slip.pistons))
            : Optional.empty(),
        curvedWalls);
  }
}
