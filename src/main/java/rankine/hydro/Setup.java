package rankine.hydro;

import java.util.Arrays;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.device.ZoneCompiler;
import rankine.device.ZoneKernels;
import rankine.fem.PartialAssembly;
import rankine.fem.Spaces;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Halo;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Operator;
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
      ZoneCompiler compiler,
      Notices notices) {
    Communicator comm = machine.comm();
    BlastZones blast = new BlastZones(subdomain, settings, comm);
    Spaces spaces = new Spaces(subdomain, settings.orders(), compiler.batching(), comm);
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
    PartialAssembly assembly =
        new PartialAssembly(compiler.bind(spaces.restriction()), new Halo(nodal, spaces.shared()));
    return new Setup(
        new Discretisation(
            machine,
            spaces,
            assembly,
            velocitySolver(machine, spaces, survey, assembly, settings, notices),
            initialPosition,
            survey.pointMasses,
            survey.massWeights,
            survey.localInverseDiagonal,
            machine.device().doubles(survey.zoneParameters(comm)),
            vector(local, survey.moments),
            survey.gammas,
            settings.hasGravity(spaces.dimension())
                ? vector(nodal, weight(spaces, settings.problem(), survey))
                : null),
        state);
  }

  private static Vector vector(Layout layout, double[]... components) {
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

  private static ConjugateGradient velocitySolver(
      Machine machine,
      Spaces spaces,
      ZoneSurvey survey,
      PartialAssembly assembly,
      HydroSettings settings,
      Notices notices) {
    double[] diagonal = spaces.assemble(survey.zoneDiagonals);
    ZoneKernels.Sweep mass = assembly.kernels().mass(survey.massWeights);
    Operator preconditioner = null;
    if (settings.solver() == HydroSettings.Solver.FAST) {
      FastOperators fast = new FastOperators(machine, spaces, survey, assembly.kernels());
      preconditioner = assembly.operator(fast.preconditioner(diagonal));
      Optional<ZoneKernels.Sweep> kronecker = fast.mass(settings.stop().tolerance());
      mass = kronecker.orElse(mass);
      notices.note(
          "the fast solver uses a zone-wise preconditioner and "
              + (kronecker.isPresent()
                  ? "Kronecker-product mass matrices."
                  : "the general mass kernel, as some zone is not affine and uniform."));
    }
    Layout layout = spaces.continuousLayout(machine);
    Arrays.setAll(diagonal, row -> 1 / diagonal[row]);
    return new ConjugateGradient(
        layout,
        assembly.operator(mass),
        vector(layout.withComponents(1), diagonal),
        preconditioner,
        settings.stop());
  }
}
