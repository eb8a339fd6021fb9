package rankine.io.plot;

import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.axis.NumberTickUnitSource;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.ui.RectangleInsets;

/** An axis of a plot. It spans the values that it can show, and its name may be empty. */
public record Axis(String name, boolean logarithmic) {
  public static Axis linear(String name) {
    return new Axis(name, false);
  }

  /** Values that are not above 0 leave a gap. */
  public static Axis log(String name) {
    return new Axis(name, true);
  }

  /** The value, or NaN if it has no place on this axis. */
  double shown(double value) {
    return Double.isFinite(value) && (value > 0 || !logarithmic) ? value : Double.NaN;
  }

  /** The axis for these values. A linear one goes beyond them by a share of their span. */
  ValueAxis around(DoubleStream values, double margin, int ticks) {
    if (!logarithmic) {
      Range span = Range.of(values);
      return over(new Range(span.at(-margin), span.at(1 + margin)), ticks);
    }
    DoubleSummaryStatistics span =
        values.map(this::shown).filter(Double::isFinite).summaryStatistics();
    double least = span.getCount() == 0 ? 1 : span.getMin();
    double most = span.getCount() == 0 ? 1 : span.getMax();
    // Counts, such as of ranks, go by powers of two.
    double base = least >= 0.125 && most < 1e6 ? 2 : 10;
    double low = Math.floor(Math.log(least) / Math.log(base) + 1e-9);
    double high = Math.max(low + 1, Math.ceil(Math.log(most) / Math.log(base) - 1e-9));
    LogAxis axis = new PlainLogAxis();
    axis.setBase(base);
    axis.setSmallestValue(Double.MIN_NORMAL);
    axis.setTickUnit(new NumberTickUnit(Math.ceil((high - low) / ticks)));
    axis.setNumberFormatOverride(new TickFormat(base == 2, 0));
    double beyond = 0.02 * (high - low);
    axis.setRange(Math.pow(base, low - beyond), Math.pow(base, high + beyond));
    return styled(axis);
  }

  /** A linear axis over just that range, with about so many ticks, and two if there is room. */
  NumberAxis over(Range range, int ticks) {
    NumberAxis axis = new NumberAxis();
    double size = Math.max(Math.abs(range.low()), Math.abs(range.high()));
    // Round-off must not cost the tick at either end.
    Range shown = new Range(range.at(-1e-6), range.at(1 + 1e-6));
    NumberTickUnitSource round = new NumberTickUnitSource();
    double step = round.getCeilingTickUnit(range.length() / ticks).getSize();
    while (ticks > 1 && Math.floor(shown.high() / step) <= Math.ceil(shown.low() / step)) {
      step = round.getCeilingTickUnit(0.39 * step).getSize();
    }
    axis.setTickUnit(new NumberTickUnit(step));
    axis.setNumberFormatOverride(new TickFormat(size >= 0.005 && size < 1e5, 1e-3 * step));
    axis.setRange(shown.low(), shown.high());
    return styled(axis);
  }

  <T extends org.jfree.chart.axis.Axis> T styled(T axis) {
    axis.setLabel(name.isEmpty() ? null : Style.line(name));
    axis.setLabelFont(Style.TEXT);
    axis.setLabelPaint(Style.INK);
    axis.setTickLabelFont(Style.TEXT);
    axis.setTickLabelPaint(Style.INK);
    axis.setTickLabelInsets(new RectangleInsets(6, 7, 4, 7));
    axis.setTickMarkPaint(Style.INK);
    axis.setTickMarkOutsideLength(4);
    axis.setAxisLinePaint(Style.INK);
    return axis;
  }
}
