package rankine.hydro.internal.setup;

import java.util.Arrays;
import java.util.List;
import rankine.comm.Communicator;
import rankine.device.FieldValues;
import rankine.device.StateFields;
import rankine.fem.Assembly;
import rankine.fem.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.hydro.internal.boundary.Surroundings;
import rankine.hydro.internal.solve.Operators;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.mesh.Subdomain;
import rankine.physics.Model;
import rankine.physics.Problem;
import rankine.support.Notices;

/** A problem put on a mesh: its discretisation and its initial state. */
public record Setup(Discretisation discretisation, State state) {
  /** Collective. */
  public static Setup of(
      Machine machine,
      Subdomain subdomain,
      HydroSettings settings,
      Operators.Pending pending,
      Notices notices) {
    Communicator comm = machine.comm();
    BlastZones blast = new BlastZones(subdomain, settings, comm);
    Spaces spaces = new Spaces(subdomain, settings.orders(), pending.batching(), comm);
    double[][] positions = spaces.nodePositions(machine.team());
    Start start =
        settings.problem() instanceof Scenario scenario
            ? new CaseStart(machine, spaces, scenario, positions, notices)
            : new Start.Numbered(machine, spaces, (Problem) settings.problem(), blast, positions);
    ZoneSurvey survey = new ZoneSurvey(machine, spaces, settings, start.state(), positions);
    start.check();
    survey.check(comm, notices);
    start.deposit(survey);

    Layout nodal = spaces.continuousLayout(machine);
    Layout local = spaces.localLayout(machine);
    State state =
        new State(
            vector(nodal, positions),
            vector(nodal, start.velocities(survey)),
            vector(local, survey.energy));
    Vector initialPosition = vector(nodal, positions);
    Operators operators = pending.bind().apply(spaces, survey, start.walls());
    double[][] weight =
        settings.hasGravity(spaces.dimension())
            ? weight(spaces, settings.problem(), survey)
            : new double[0][];
    Surroundings surroundings = start.surroundings(operators.assembly(), survey, weight);
    spaces.constrain(weight);
    Assembly.LocalMass energySolver =
        operators.assembly().localMass(survey.massWeights, survey.localInverseDiagonal);
    energySolver.prepare();
    return new Setup(
        new Discretisation(
            machine,
            spaces,
            operators.assembly(),
            operators.velocitySolver(),
            energySolver,
            initialPosition,
            survey.pointMasses,
            new FieldValues()
                .put(StateFields.INITIAL_POSITION, initialPosition.local())
                .put(StateFields.MASS, survey.pointMasses)
                .put(
                    settings.problem().laws().field(),
                    machine.device().doubles(survey.zoneParameters(comm))),
            vector(local, survey.moments),
            List.of(survey.materials),
            surroundings,
            weight.length > 0 ? vector(nodal, weight) : null),
        state);
  }

  public static Vector vector(Layout layout, double[]... components) {
    Vector vector = layout.vector();
    vector.write(components);
    return vector;
  }

  /** Mv g = g × the row sums, taken before the walls' rows are dropped. */
  private static double[][] weight(Spaces spaces, Model problem, ZoneSurvey survey) {
    double[] rowSums = spaces.assemble(survey.zoneRowSums);
    double[][] weight = new double[spaces.dimension()][];
    Arrays.setAll(
        weight, c -> Arrays.stream(rowSums).map(mass -> mass * problem.gravity(c)).toArray());
    return weight;
  }
}
