package rankine.hydro.lagrange;

import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.State;
import rankine.physics.PointPhysics;
import rankine.support.Notices;
import rankine.support.Text;

/** Warns of a zone that makes the step short. The methods are collective. */
public final class StepWatch {
  /** A step this many times shorter than the longest has fallen far. */
  private static final double FAR = 100;

  /** So few steps are not worth a warning. */
  private static final double FEW_STEPS = 1000;

  /** A poor zone is this many times thinner than a typical one, and than its own length. */
  private static final double POOR = 8;

  private final HydroSettings.Stepping stepping;
  private final String advice;
  private final Notices notices;
  private double peak;
  private boolean warned;

  /** The advice is for a falling step: a sentence after a space, or nothing. */
  public StepWatch(HydroSettings.Stepping stepping, String advice, Notices notices) {
    this.advice = advice;
    this.stepping = stepping;
    this.notices = notices;
  }

  /** Warns if the zone that limits the first step does so by its shape. */
  void inspectMesh(Discretisation fixed, State initial) {
    double[] rates = fixed.scope().within(() -> fixed.assembly().zoneRates(fixed.fields(initial)));
    ZoneState worst = ZoneState.limiting(fixed, initial, rates);
    Communicator comm = fixed.machine().comm();
    double largest = comm.max(worst.rate);
    if (!(largest > 0 && largest < PointPhysics.INVERTED)) {
      return;
    }
    // The typical width is a geometric mean over zones that lie evenly in each rank's order.
    int samples = Math.min(rates.length, 5);
    double logs = 0;
    for (int k = 0; k < samples; k++) {
      int zone = (int) ((k + 0.5) * rates.length / samples);
      logs += Math.log(new ZoneState(fixed, initial, zone, rates[zone]).width(initial.position()));
    }
    double typical = Math.exp(comm.sum(logs) / comm.sum(samples));
    String complaint = worst.ofLargest(() -> poorShape(fixed, worst, initial, typical));
    if (!complaint.isEmpty()) {
      notices.warn(complaint);
    }
  }

  private static String poorShape(
      Discretisation fixed, ZoneState zone, State initial, double typical) {
    double width = zone.width(initial.position());
    boolean isPoor =
        POOR * width < typical
            && (fixed.spaces().dimension() == 1 || POOR * width < zone.initialLength());
    return isPoor
        ? Text.format(
            "%s is %.2g wide, where a typical zone is %.2g, and so it sets the time step. Mend the mesh there, unless it is meant so.",
            zone.describe(initial), width, typical)
        : "";
  }

  /**
   * Follows an accepted step, and warns once when the step has fallen far.
   *
   * @param dt the length of that step
   * @param limit what the new state allows
   */
  void accepted(Discretisation fixed, State state, Clock clock, double dt, double limit) {
    // After a restart, the mean stands in for the steps before it.
    peak = Math.max(peak, Math.max(dt, clock.time() / (double) clock.step()));
    double left = (stepping.finalTime() - clock.time()) / limit;
    if (warned || !(FAR * limit < peak && left > FEW_STEPS)) {
      return;
    }
    warned = true;
    ZoneState worst = ZoneState.limiting(fixed, state);
    notices.warn(
        Text.format(
            "the time step has fallen to %.1e at t = %.8g, from a peak of %.1e: %s. At this rate %.1e steps are left. --min-dt ends such a run.%s This is reported once.",
            limit,
            clock.time(),
            peak,
            worst.ofLargest(
                () -> worst.describe(state) + " " + cause(fixed, worst, state, peak / limit)),
            left,
            advice));
  }

  /** The zone counts as thin if that explains at least half of the fall, in its logarithm. */
  private static String cause(Discretisation fixed, ZoneState zone, State state, double fall) {
    double thinning = zone.width(fixed.initialPosition()) / zone.width(state.position());
    if (thinning * thinning >= fall) {
      return Text.format("is thin, with %.1e of its first width", 1 / thinning);
    }
    return 2 * zone.acousticRate() >= zone.rate
        ? "is hot, so that its speed of sound sets the step"
        : "is viscous, as it is compressed fast";
  }
}
