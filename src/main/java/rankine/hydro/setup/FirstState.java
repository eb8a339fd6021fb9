package rankine.hydro.setup;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.MemoryScope;
import rankine.device.kernel.FieldValues;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.LaghosConventions;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.contact.SurfaceWatch;
import rankine.hydro.remap.Filler;
import rankine.hydro.settings.Settings;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.physics.Viscosity;
import rankine.support.Notices;

/**
 * A problem's state at t = 0 on the device, with its boundaries and its masses. It keeps no copy of
 * that state on the host.
 */
final class FirstState {
  final Vector position;
  final BoundaryConditions boundaries;
  final SurfaceWatch surfaces;
  final @Nullable SmoothnessIndicator smoothness;
  final ZoneSurvey survey;
  final State state;

  /** By zone. */
  final List<Material> materials;

  final Map<Integer, Filler.Cut> cuts;

  /** As {@link TimeScale#flow} and {@link ZoneSurvey#frameEnergy} give them. */
  final double flow;

  final double frameEnergy;

  private final Machine machine;
  private final Spaces spaces;
  private final HydroSettings settings;

  /**
   * Collective.
   *
   * @param fields those of the point function
   * @param scope owns the survey's arrays, while the caller's owns the rest
   */
  FirstState(
      Machine machine,
      Spaces spaces,
      HydroSettings settings,
      FieldValues fields,
      MemoryScope scope,
      Notices notices) {
    this.machine = machine;
    this.spaces = spaces;
    this.settings = settings;
    Communicator comm = machine.comm();
    Scenario scenario = settings.problem();
    double energy = scenario.laghos().map(LaghosConventions::blastEnergy).orElse(0.0);
    BlastZones origin =
        new BlastZones(spaces, energy, settings.options().get(Settings.ORIGIN_TOLERANCE), comm);
    double[][] positions = spaces.nodePositions(machine.team());
    Layout nodal = spaces.continuousLayout(machine);
    position = nodal.vector(positions);
    RegionState regions = new RegionState(machine, spaces, settings);
    boundaries = new BoundaryConditions(spaces, settings, positions, position, fields);
    surfaces = new SurfaceWatch(spaces, scenario, position);
    smoothness =
        settings.physics().viscosity() == Viscosity.LIMITED
            ? new SmoothnessIndicator(machine, spaces)
            : null;
    survey = scope.within(() -> new ZoneSurvey(machine, spaces, settings, regions, positions));
    regions.refuseComplaints();
    regions.warnOfUnused(notices);
    inspect(positions, notices);
    origin.deposit(spaces, survey.moments, regions.energy, comm);
    double[][] velocities = finish(regions, positions);
    state =
        new State(
            nodal.vector(positions),
            nodal.vector(velocities),
            spaces.localLayout(machine).vector(regions.energy));
    materials = List.of(regions.materials);
    cuts = regions.cuts();
    flow = TimeScale.flow(scenario, velocities);
    frameEnergy = survey.frameEnergy(machine, scenario, velocities);
  }

  private void inspect(double[][] positions, Notices notices) {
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

  /** Adds a case's blasts to the regions' energy, and returns the velocity by component and row. */
  private double[][] finish(RegionState regions, double[][] positions) {
    for (Scenario.Blast blast : settings.problem().blasts()) {
      new PointBlast(spaces, positions, blast)
          .deposit(survey.moments, regions.energy, machine.comm());
    }
    double[][] velocities = regions.velocities(positions, survey.zoneDiagonals, machine.team());
    spaces.constrain(velocities);
    boundaries.impose(velocities);
    return velocities;
  }
}
