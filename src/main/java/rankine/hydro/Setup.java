package rankine.hydro;

import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.fem.Assembly;
import rankine.fem.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.mesh.Subdomain;
import rankine.physics.Problem;
import rankine.support.Notices;
import rankine.support.Team;

/** A problem put on a mesh: its discretisation and its initial state. */
record Setup(Discretisation discretisation, State state) {
  /** Collective. */
  static Setup of(
      Machine machine,
      Subdomain subdomain,
      HydroSettings settings,
      Operators.Pending pending,
      Notices notices) {
    Communicator comm = machine.comm();
    BlastZones blast = new BlastZones(subdomain, settings, comm);
    Spaces spaces = new Spaces(subdomain, settings.orders(), pending.batching(), comm);
    double[][] positions = spaces.nodePositions(machine.team());
    ZoneSurvey survey = new ZoneSurvey(machine, spaces, settings, positions);
    survey.check(comm, notices);
    blast.deposit(settings.problem().blastEnergy(), spaces, survey.moments, survey.energy, comm);

    Layout nodal = spaces.continuousLayout(machine);
    Layout local = spaces.localLayout(machine);
    State state =
        new State(
            vector(nodal, positions),
            vector(nodal, velocities(spaces, settings.problem(), positions, machine.team())),
            vector(local, survey.energy));
    Vector initialPosition = vector(nodal, positions);
    Operators operators = pending.bind().apply(spaces, survey);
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
            machine.device().doubles(survey.zoneParameters(comm)),
            vector(local, survey.moments),
            survey.gammas,
            settings.hasGravity(spaces.dimension())
                ? vector(nodal, weight(spaces, settings.problem(), survey))
                : null),
        state);
  }

  static Vector vector(Layout layout, double[]... components) {
    Vector vector = layout.vector();
    vector.write(components);
    return vector;
  }

  private static double[][] velocities(
      Spaces spaces, Problem problem, double[][] positions, Team team) {
    double[][] velocities = new double[positions.length][spaces.rows()];
    team.forRanges(
        spaces.rows(),
        (_, from, to) -> {
          double[] x = new double[positions.length];
          for (int row = from; row < to; row++) {
            for (int c = 0; c < x.length; c++) {
              x[c] = positions[c][row];
            }
            for (int c = 0; c < x.length; c++) {
              velocities[c][row] = problem.velocity(x, c);
            }
          }
        });
    spaces.constrain(velocities);
    return velocities;
  }

  /** Mv g = g × the row sums, taken before the walls' rows are dropped. */
  private static double[][] weight(Spaces spaces, Problem problem, ZoneSurvey survey) {
    double[] rowSums = spaces.assemble(survey.zoneRowSums);
    double[][] weight = new double[spaces.dimension()][];
    Arrays.setAll(
        weight, c -> Arrays.stream(rowSums).map(mass -> mass * problem.gravity(c)).toArray());
    spaces.constrain(weight);
    return weight;
  }
}
