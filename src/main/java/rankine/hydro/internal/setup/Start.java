package rankine.hydro.internal.setup;

import java.util.Optional;
import rankine.fem.Assembly;
import rankine.fem.Spaces;
import rankine.hydro.internal.boundary.Surroundings;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Machine;
import rankine.physics.Problem;

/** The steps of set-up in which a built-in problem and a case differ. All are collective. */
interface Start {
  InitialState state();

  /** Refuses what the survey of the zones has found wrong with the state. */
  default void check() {}

  /** Adds the blasts to the survey's energy. */
  void deposit(ZoneSurvey survey);

  /** By component and row, as the boundary allows them. */
  double[][] velocities(ZoneSurvey survey);

  /** The walls that follow no axis. */
  default Optional<ConjugateGradient.Walls> walls() {
    return Optional.empty();
  }

  /** The weight is Mv g by component, or empty without gravity. */
  default Surroundings surroundings(Assembly assembly, ZoneSurvey survey, double[][] weight) {
    return Surroundings.none();
  }

  /** A built-in problem's. */
  record Numbered(
      Machine machine, Spaces spaces, Problem problem, BlastZones blast, double[][] positions)
      implements Start {
    @Override
    public InitialState state() {
      return new InitialState.Numbered(problem);
    }

    @Override
    public void deposit(ZoneSurvey survey) {
      blast.deposit(problem.blastEnergy(), spaces, survey.moments, survey.energy, machine.comm());
    }

    @Override
    public double[][] velocities(ZoneSurvey survey) {
      double[][] velocities = new double[positions.length][spaces.rows()];
      machine
          .team()
          .forRanges(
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
  }
}
