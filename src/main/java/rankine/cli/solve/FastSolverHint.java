package rankine.cli.solve;

import java.util.function.LongSupplier;
import rankine.hydro.HydroSettings;
import rankine.hydro.Observer;
import rankine.hydro.Scenario;
import rankine.hydro.Simulation;
import rankine.support.Notices;

/**
 * A case's author wants the answer and not a comparable FOM, so a long run tells of the faster way.
 */
public final class FastSolverHint implements Observer {
  private static final long LONG_RUN_NANOS = 10_000_000_000L;

  private final Notices notices;
  private final LongSupplier nanos;
  private final long start;
  private boolean due;

  public FastSolverHint(Job job, Notices notices, LongSupplier nanos) {
    this.notices = notices;
    this.nanos = nanos;
    start = nanos.getAsLong();
    HydroSettings settings = job.settings();
    due =
        settings.problem() instanceof Scenario
            && settings.solver() == HydroSettings.Solver.DEFAULT
            && !settings.fullAssembly()
            && !job.options().remapping().isOn();
  }

  @Override
  public void attempted(Simulation simulation, boolean accepted, boolean last) {
    if (due && nanos.getAsLong() - start >= LONG_RUN_NANOS) {
      due = false;
      notices.note("--solver fast often reaches the same tolerance in less time.");
    }
  }
}
