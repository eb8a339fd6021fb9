package rankine.hydro;

import java.util.List;
import java.util.Optional;
import rankine.device.WallKernels;
import rankine.fem.Assembly;
import rankine.fem.BoundaryFace;
import rankine.fem.Spaces;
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

  /** Gives the spaces the case's walls. Collective. */
  CaseStart(
      Machine machine, Spaces spaces, Scenario scenario, double[][] positions, Notices notices) {
    this.machine = machine;
    this.spaces = spaces;
    this.scenario = scenario;
    this.positions = positions;
    regions = new RegionState(machine, spaces, scenario, notices);
    faces = BoundaryFace.all(spaces);
    slip = new Slip(spaces, scenario, faces, positions);
    spaces.replaceWalls(slip.held);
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
  public Optional<WallKernels> walls() {
    return slip.kernels(machine);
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
            : Optional.empty());
  }
}
