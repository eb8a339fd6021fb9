package rankine.hydro;

import java.math.BigDecimal;
import java.util.Arrays;
import rankine.support.BadInputException;

/** Times on which a run lands exactly, by cutting the step that would pass them. */
public final class OutputTimes {
  /** A run without any. */
  public static final OutputTimes NONE = new OutputTimes(new double[0], 0);

  private final double[] listed;
  private final double interval;

  private OutputTimes(double[] listed, double interval) {
    this.listed = listed;
    this.interval = interval;
  }

  /** These times, in any order. */
  public static OutputTimes of(double... times) {
    if (!Arrays.stream(times).allMatch(time -> time >= 0 && Double.isFinite(time))) {
      throw new BadInputException(
          "the output times are %s, but must be finite and at least 0.", Arrays.toString(times));
    }
    return new OutputTimes(Arrays.stream(times).sorted().distinct().toArray(), 0);
  }

  /** The multiples of an interval, taken in decimal, so that the third of 0.1 is 0.3. */
  public static OutputTimes every(double interval) {
    if (!(interval > 0 && Double.isFinite(interval))) {
      throw new BadInputException(
          "the output interval is " + interval + ", but must be finite and above 0.");
    }
    return new OutputTimes(new double[0], interval);
  }

  public boolean isEmpty() {
    return interval == 0 && listed.length == 0;
  }

  /** The first that is later than a time; infinity if there is none. */
  public double after(double time) {
    if (interval == 0) {
      int found = Arrays.binarySearch(listed, time);
      int next = found < 0 ? -found - 1 : found + 1;
      return next < listed.length ? listed[next] : Double.POSITIVE_INFINITY;
    }
    BigDecimal step = BigDecimal.valueOf(interval);
    BigDecimal multiple = new BigDecimal(time).divideToIntegralValue(step).add(BigDecimal.ONE);
    double next = step.multiply(multiple).doubleValue();
    // The time may itself be that multiple, rounded down.
    return next > time
        ? next
        : Math.max(Math.nextUp(time), step.multiply(multiple.add(BigDecimal.ONE)).doubleValue());
  }

  /** Whether a run has landed on one of them at that time. */
  public boolean includes(double time) {
    return time > 0 && after(Math.nextDown(time)) == time;
  }
}
