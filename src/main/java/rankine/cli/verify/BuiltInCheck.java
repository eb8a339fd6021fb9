package rankine.cli.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rankine.cli.flags.Flags;
import rankine.cli.solve.Job;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Settings;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** The two values of |e| that Laghos checks for each problem and dimension. */
public final class BuiltInCheck implements Observer {
  /** The flags under which the values hold, on a unit box of two zones along each axis. */
  public static final String FLAGS = "-rs 0 -cgt 1e-14";

  private static final double TOLERANCE = 1e-13;

  private final Map<Long, Double> pending = new TreeMap<>();
  private final List<String> differences = new ArrayList<>();
  private double worst;

  public BuiltInCheck(Job job) {
    Options options = job.options();
    if (Settings.remapping(options).isOn()) {
      throw new BadInputException("-chk has values only for Lagrangian runs. Drop --remap.");
    }
    boolean standard =
        job.mesh().levels() == 0
            && job.mesh().dimension() > 1
            && Flags.named("-ok -ot -s -tf -cfl").stream()
                .allMatch(flag -> options.get(flag).equals(flag.parse(flag.fallback())));
    if (!standard) {
      throw new BadInputException(
          "-chk has values only for the unrefined unit square or cube, with the default orders, -s, -tf and -cfl. Use -chk -p N -dim D %s.",
          FLAGS);
    }
    for (String[] cells : Baseline.cells("checks")) {
      if (Integer.parseInt(cells[0]) == job.mesh().dimension()
          && Integer.parseInt(cells[1]) == options.get(Flags.PROBLEM)) {
        pending.put(Long.valueOf(cells[2]), Double.valueOf(cells[3]));
      }
    }
  }

  @Override
  public void attempted(Simulation simulation, boolean accepted, boolean last) {
    Double expected = pending.remove(simulation.clock().step());
    if (expected != null) {
      double found = simulation.energyNorm();
      worst = Math.max(worst, Math.abs(found / expected - 1));
      Baseline.compare(
          differences, "|e| at step " + simulation.clock().step(), found, expected, TOLERANCE);
    }
    if (last) {
      pending.keySet().forEach(step -> differences.add("the run ended before step " + step));
    }
  }

  /** Fails the run if a value differed, and else says how well they agree. */
  public void report(Notices notices) {
    if (!differences.isEmpty()) {
      throw new RunFailedException(
          "the check failed: %s. The values hold for %s on the unit square or cube.",
          String.join("; ", differences), FLAGS);
    }
    notices.say("Checks passed: both values of |e| agree to %.1e.", worst);
  }

  public List<String> differences() {
    return differences;
  }

  /** The larger relative error. */
  public double worst() {
    return worst;
  }
}
