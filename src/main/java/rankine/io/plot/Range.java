package rankine.io.plot;

import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;
import rankine.comm.Communicator;

/** An interval of values, for an axis or a colour bar. */
public record Range(double low, double high) {
  /** The span of the finite values; widened if they are all but equal, so round-off stays flat. */
  public static Range of(DoubleStream values) {
    DoubleSummaryStatistics extremes = values.filter(Double::isFinite).summaryStatistics();
    if (extremes.getCount() == 0) {
      return new Range(0, 1);
    }
    double size = Math.max(Math.abs(extremes.getMin()), Math.abs(extremes.getMax()));
    if (size < 1e-200) {
      return new Range(0, 1);
    }
    double margin = extremes.getMax() - extremes.getMin() < 1e-9 * size ? size / 10 : 0;
    return new Range(extremes.getMin() - margin, extremes.getMax() + margin);
  }

  /** The span of all ranks' values. Collective. */
  public static Range over(Communicator comm, DoubleStream values) {
    DoubleSummaryStatistics extremes = values.summaryStatistics();
    return of(DoubleStream.of(-comm.max(-extremes.getMin()), comm.max(extremes.getMax())));
  }

  public double length() {
    return high - low;
  }

  /** 0 at the low end and 1 at the high. */
  public double share(double value) {
    return (value - low) / length();
  }

  public double at(double share) {
    return low + share * length();
  }
}
