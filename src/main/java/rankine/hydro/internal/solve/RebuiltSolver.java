package rankine.hydro.internal.solve;

import java.util.function.Function;
import rankine.device.Device;
import rankine.device.MemoryScope;
import rankine.hydro.internal.setup.ZoneSurvey;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;
import rankine.support.Notices;

/** A solver that was fitted to the masses, and so is built again when they change. */
final class RebuiltSolver implements VelocitySolver {
  private final Device device;
  private final ZoneSurvey survey;
  private final Function<Notices, VelocitySolver> build;
  private MemoryScope scope;
  private VelocitySolver solver;

  /** Only the first build is heard. */
  RebuiltSolver(
      Device device, ZoneSurvey survey, Function<Notices, VelocitySolver> build, Notices notices) {
    this.device = device;
    this.survey = survey;
    this.build = build;
    scope = device.scope();
    solver = scope.within(() -> build.apply(notices));
  }

  @Override
  public ConjugateGradient.Outcome solve(Vector inPlace) {
    return scope.within(() -> solver.solve(inPlace));
  }

  @Override
  public void renew(Vector inverseDiagonal) {
    close();
    survey.remeasure();
    scope = device.scope();
    solver = scope.within(() -> build.apply(_ -> {}));
  }

  @Override
  public void close() {
    solver.close();
    scope.close();
  }
}
