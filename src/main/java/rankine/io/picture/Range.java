package rankine.io.picture;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import rankine.comm.Communicator;

/** An interval of values, for an axis or a colour bar. */
record Range(double low, double high) {
  /** The span of the finite values; widened if they are all but equal, so round-off stays flat. */
  static Range of(DoubleStream values) {
    var extremes = values.filter(Double::isFinite).summaryStatistics();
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
  static Range over(Communicator comm, DoubleStream values) {
    var extremes = values.summaryStatistics();
    return of(DoubleStream.of(-comm.max(-extremes.getMin()), comm.max(extremes.getMax())));
  }

  double length() {
    return high - low;
  }

  /** 0 at the low end and 1 at the high. */
  double share(double value) {
    return (value - low) / length();
  }

  double at(double share) {
    return low + share * length();
  }

  /** At most about that many round values within it, with their labels. */
  Map<Double, String> ticks(int most) {
    int exponent = (int) Math.floor(Math.log10(length() / most));
    double unit = Math.pow(10, exponent);
    int multiple =
        IntStream.of(1, 2, 5).filter(m -> m * unit * most >= length()).findFirst().orElse(10);
    double step = multiple * unit;
    List<BigDecimal> values =
        LongStream.rangeClosed(
                (long) Math.ceil(low / step - 1e-6), (long) Math.floor(high / step + 1e-6))
            .mapToObj(i -> BigDecimal.valueOf(i * multiple, -exponent).stripTrailingZeros())
            .toList();
    // One notation serves the whole axis.
    boolean scientific =
        longest(values, BigDecimal::toPlainString)
            > Math.max(5, longest(values, Range::scientific));
    Map<Double, String> ticks = new TreeMap<>();
    values.forEach(
        value ->
            ticks.put(value.doubleValue(), scientific ? scientific(value) : value.toPlainString()));
    return ticks;
  }

  private static int longest(List<BigDecimal> values, Function<BigDecimal, String> label) {
    return values.stream().map(label).mapToInt(String::length).max().orElse(0);
  }

  private static String scientific(BigDecimal value) {
    int power = value.precision() - value.scale() - 1;
    return value.signum() == 0
        ? "0"
        : value.movePointLeft(power).stripTrailingZeros().toPlainString() + "e" + power;
  }
}
