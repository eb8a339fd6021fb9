package rankine.cli.solve;

import rankine.cli.print.Console;
import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.support.Text;

/** Shows how far a long run has come, and how long the rest will take at the recent pace. */
public final class Progress implements Observer {
  private static final double QUIET_SECONDS = 2;
  private static final double WINDOW_SECONDS = 5;

  private final Console console;
  private final HydroSettings.Stepping stepping;
  private final long start = System.nanoTime();
  private Sample older = new Sample(0, 0, 0);
  private Sample newer = older;
  private double shownAt;
  private String line = "";

  private record Sample(double seconds, double byTime, double bySteps) {}

  public Progress(Console console, HydroSettings.Stepping stepping) {
    this.console = console;
    this.stepping = stepping;
  }

  @Override
  public void attempted(Simulation simulation, boolean accepted, boolean last) {
    double seconds = 1e-9 * (double) (System.nanoTime() - start);
    if (last || !console.showsProgress() || seconds < QUIET_SECONDS) {
      console.clearProgress();
      return;
    }
    if (seconds - shownAt > 0.25) {
      shownAt = seconds;
      line = describe(simulation.clock(), seconds);
    }
    console.progress(line);
  }

  public String describe(Clock clock, double seconds) {
    double bySteps =
        stepping.maxSteps() < 0
            ? 0
            : (double) clock.attempts() / ((double) stepping.maxSteps() + 1);
    Sample now = new Sample(seconds, clock.time() / stepping.finalTime(), bySteps);
    if (seconds - newer.seconds() > WINDOW_SECONDS) {
      older = newer;
      newer = now;
    }
    double windows =
        Math.min(
            (1 - now.byTime()) / (now.byTime() - older.byTime()),
            (1 - now.bySteps()) / (now.bySteps() - older.bySteps()));
    long left = Math.round(windows * (seconds - older.seconds()));
    return Text.format(
        "%.0f%%, step %d, t = %.4g, %s",
        Math.floor(100 * Math.max(now.byTime(), now.bySteps())),
        clock.step(),
        clock.time(),
        Double.isFinite(windows)
            ? Text.format("about %d:%02d:%02d left", left / 3600, left / 60 % 60, left % 60)
            : "time left unknown");
  }
}
