package rankine.hydro.setup;

import java.util.Optional;
import rankine.device.DoubleArray;
import rankine.fem.assembly.Assembly;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.hydro.boundary.AppliedPressure;
import rankine.hydro.boundary.AxisNodes;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.boundary.BoundaryFormulas;
import rankine.hydro.boundary.CurvedWalls;
import rankine.hydro.boundary.PistonDrive;
import rankine.hydro.boundary.Slip;
import rankine.hydro.remap.Remap;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.support.BadInputException;

/** A case's boundary conditions, put on a rank's spaces. */
final class ConditionedBoundaries implements Boundaries {
  private final Machine machine;
  private final Spaces spaces;
  private final Scenario scenario;
  private final BoundaryFormulas formulas;
  private final Slip slip;
  private final DoubleArray projectors;
  private final Optional<CurvedWalls> curvedWalls;
  private final Optional<AppliedPressure> pressure;

  /** Gives the spaces the case's walls. Collective. */
  ConditionedBoundaries(Machine machine, Spaces spaces, Scenario scenario, double[][] positions) {
    this.machine = machine;
    this.spaces = spaces;
    this.scenario = scenario;
    AxisNodes axis = new AxisNodes(machine, spaces, scenario, positions);
    formulas = new BoundaryFormulas(machine.comm(), scenario);
    slip = new Slip(machine.comm(), spaces, scenario, axis, formulas, positions);
    Optional<String> complaint = formulas.takeComplaint();
    if (complaint.isPresent()) {
      throw new BadInputException(complaint.get());
    }
    spaces.replaceWalls(slip.held);
    projectors = machine.device().doubles(slip.projectorEntries());
    curvedWalls =
        machine.comm().max(slip.sliders.size()) == 0
            ? Optional.empty()
            : Optional.of(new CurvedWalls(machine, spaces, slip, positions, projectors));
    pressure =
        scenario.hasPressure()
            ? Optional.of(new AppliedPressure(machine, spaces, scenario, axis.faces, formulas))
            : Optional.empty();
  }

  @Override
  public void impose(double[][] velocities) {
    slip.impose(velocities);
  }

  @Override
  public void project(double[][] change) {
    // Those of curved walls have turned since t = 0, so they come from the device.
    double[] entries = new double[(int) projectors.length()];
    projectors.read(0, entries, entries.length);
    slip.project(change, entries);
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
  public Remap.Walls forRemap() {
    return new Remap.Walls(
        walls().map(ConjugateGradient.Walls::kernels), curvedWalls.map(each -> each), slip.pinned);
  }

  @Override
  public BoundaryConditions boundaries(
      Assembly assembly, ZoneSurvey survey, Optional<Vector> weight) {
    return new BoundaryConditions(
        weight,
        pressure,
        scenario.hasPiston()
            ? Optional.of(
                BoundaryConditions.Pistons.of(machine, spaces, assembly, survey, slip.pistons))
            : Optional.empty(),
        curvedWalls,
        scenario.has(Scenario.Piston.class)
            ? Optional.of(new PistonDrive(machine, spaces, slip, formulas, survey.massWeights))
            : Optional.empty(),
        Optional.of(formulas));
  }

  @Override
  public void close() {
    pressure.ifPresent(AppliedPressure::close);
    curvedWalls.ifPresent(CurvedWalls::close);
  }
}
