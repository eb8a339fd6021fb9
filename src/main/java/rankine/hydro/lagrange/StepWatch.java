package rankine.hydro.lagrange;

import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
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

  /** The pace is judged after every so many steps. */
  private static final int PACE_INTERVAL = 250;

  /** A run that needs this many more steps crawls, whatever the cause. */
  private static final double ENDLESS = 1e6;

  /**
   * So does one with this many in all, and so many for each node across its mesh, if few zones set
   * its step.
   */
  private static final double MANY_STEPS = 1e4;

  private static final double STEPS_PER_NODE = 200;

  /** Few zones set the step if their rate is this many times the typical one. */
  private static final double FEW_ZONES = 10;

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
    double width = worst.rate == largest ? worst.width(initial.position()) : Double.NaN;
    boolean slender =
        worst.rate == largest
            && (fixed.spaces().dimension() == 1 || POOR * width < worst.initialLength());
    if (comm.max(slender ? 1 : 0) == 0) {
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
    comm.firstMessage(
            slender && POOR * width < typical
                ? Text.format(
                    "%s is %.2g wide, where a typical zone is %.2g, and so it sets the time step. Mend the mesh there, unless it is meant so.",
                    worst.describe(initial), width, typical)
                : "")
        .ifPresent(notices::warn);
  }

  /**
   * Follows an accepted step, and warns once when the step has fallen far or the run crawls.
   *
   * @param dt the length of that step
   * @param limit what the new state allows
   */
  void accepted(Discretisation fixed, State state, Clock clock, double dt, double limit) {
    // After a restart, the mean stands in for the steps before it.
    peak = Math.max(peak, Math.max(dt, clock.time() / (double) clock.step()));
    double left = (stepping.finalTime() - clock.time()) / Math.min(limit, FAR * clock.dt());
    if (warned || !(left > FEW_STEPS)) {
      return;
    } else if (!(FAR * limit < peak)) {
      judgePace(fixed, state, clock);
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

  /**
   * While the steps grow, as behind a blast, the time is taken to go on as a power of their count.
   */
  private void judgePace(Discretisation fixed, State state, Clock clock) {
    if (clock.step() % PACE_INTERVAL != 0) {
      return;
    }
    double done = (double) clock.step();
    double power = clock.dt() * done / clock.time();
    double left =
        power > 1
            ? done * (Math.pow(stepping.finalTime() / clock.time(), 1 / power) - 1)
            : (stepping.finalTime() - clock.time()) / clock.dt();
    Spaces spaces = fixed.spaces();
    double across =
        spaces.orders().kinematic()
            * Math.pow((double) spaces.mesh().zoneCount(), 1.0 / spaces.dimension());
    if (done + left < Math.max(MANY_STEPS, Math.min(ENDLESS, STEPS_PER_NODE * across))) {
      return;
    }
    double[] rates = fixed.assembly().zoneRates(fixed.fields(state));
    ZoneState worst = ZoneState.limiting(fixed, state, rates);
    Communicator comm = fixed.machine().comm();
    double largest = comm.max(worst.rate);
    boolean few =
        2
                * comm.sum(
                    (double)
                        Arrays.stream(rates).filter(rate -> FEW_ZONES * rate > largest).count())
            < (double) spaces.mesh().zoneCount();
    warned = few || left > ENDLESS;
    if (warned) {
      String cause =
          few
              ? worst.ofLargest(
                  () ->
                      worst.describe(state)
                          + " sets the time step, as it "
                          + smallOrHot(fixed, worst, state))
              : "the final time is far beyond the time in which waves cross the zones";
      notices.warn(
          Text.format(
              "the run crawls: its time step is %.1e at t = %.8g, so about %.1e steps are left. The cause: %s. --min-dt ends such a run.%s This is reported once.",
              clock.dt(), clock.time(), left, cause, few ? advice : ""));
    }
  }

  private static String smallOrHot(Discretisation fixed, ZoneState zone, State state) {
    double width = zone.width(state.position());
    return Text.format(
        "is %.2g wide, with %.2g of its first width, and %s",
        width,
        width / zone.width(fixed.initialPosition()),
        2 * zone.acousticRate() >= zone.rate ? "sound crosses it fast" : "is compressed fast");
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
