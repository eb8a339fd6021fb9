package rankine.io.plot;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jfree.chart.plot.DatasetRenderingOrder;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.DeviationRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.DefaultIntervalXYDataset;
import org.jfree.data.xy.XYDataset;

/**
 * Named series against one variable, each in its own colour. A value that is not finite leaves a
 * gap, and a series with an empty name stays out of the legend.
 *
 * <pre>{@code
 * new LinePlot("Efficiency", Axis.log("Ranks"), Axis.linear("%")).points("strong", ranks, shares)
 *     .svg();
 * }</pre>
 */
public final class LinePlot implements Panel {
  private enum Mark {
    LINE,
    POINTS,
    GUIDE,
    BAND
  }

  private record Series(String name, Mark mark, double[] xs, double[] lows, double[] highs) {}

  private final String title;
  private final Axis across;
  private final Axis up;
  private final List<Series> series = new ArrayList<>();
  private int width = 720;
  private int plotHeight = 440;

  public LinePlot(String title, Axis across, Axis up) {
    this.title = title;
    this.across = across;
    this.up = up;
  }

  /** Sets the size in pixels; the legend adds to the height. */
  public LinePlot sized(int wide, int high) {
    width = wide;
    plotHeight = high;
    return this;
  }

  /** A plain line, for many values. */
  public LinePlot line(String name, double[] xs, double[] ys) {
    return add(name, Mark.LINE, xs, ys, ys);
  }

  /** A line with a dot at each value. */
  public LinePlot points(String name, double[] xs, double[] ys) {
    return add(name, Mark.POINTS, xs, ys, ys);
  }

  /** A dashed line in the colour of the series before, such as its ideal. */
  public LinePlot guide(double[] xs, double[] ys) {
    return add("", Mark.GUIDE, xs, ys, ys);
  }

  /** The area between two lines of finite values. */
  public LinePlot band(String name, double[] xs, double[] lows, double[] highs) {
    return add(name, Mark.BAND, xs, lows, highs);
  }

  private LinePlot add(String name, Mark mark, double[] xs, double[] lows, double[] highs) {
    if (lows.length != xs.length || highs.length != xs.length) {
      throw new IllegalArgumentException("the series '" + name + "' needs a y for each x");
    }
    series.add(
        new Series(
            name,
            mark,
            Arrays.stream(xs).map(across::shown).toArray(),
            Arrays.stream(lows).map(up::shown).toArray(),
            Arrays.stream(highs).map(up::shown).toArray()));
    return this;
  }

  private List<String> names() {
    return series.stream().map(Series::name).filter(name -> !name.isEmpty()).toList();
  }

  @Override
  public int width() {
    return width;
  }

  @Override
  public int height() {
    return plotHeight + LegendRows.height(names());
  }

  @Override
  public void draw(Graphics2D graphics) {
    boolean dotted = series.stream().anyMatch(one -> one.mark() == Mark.POINTS);
    XYPlot plot = new XYPlot();
    plot.setDomainAxis(
        across.around(
            series.stream().flatMapToDouble(one -> Arrays.stream(one.xs())),
            dotted ? 0.03 : 0,
            width / 65));
    plot.setRangeAxis(
        up.around(
            series.stream()
                .flatMapToDouble(
                    s -> DoubleStream.concat(Arrays.stream(s.lows()), Arrays.stream(s.highs()))),
            0.05,
            plotHeight / 40));
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    plot.setDomainGridlinePaint(Style.GRID);
    plot.setRangeGridlinePaint(Style.GRID);
    plot.setDomainGridlineStroke(new BasicStroke());
    plot.setRangeGridlineStroke(new BasicStroke());
    plot.setDatasetRenderingOrder(DatasetRenderingOrder.FORWARD);
    for (int k = 0, colour = -1; k < series.size(); k++) {
      colour += series.get(k).mark() == Mark.GUIDE && k > 0 ? 0 : 1;
      plot.setDataset(k, dataset(series.get(k)));
      plot.setRenderer(k, renderer(series.get(k), colour));
    }
    Style.chart(graphics, this, title, plot, names());
  }

  private static XYDataset dataset(Series one) {
    double[] middles = new double[one.xs().length];
    Arrays.setAll(middles, k -> one.lows()[k] / 2 + one.highs()[k] / 2);
    DefaultIntervalXYDataset dataset = new DefaultIntervalXYDataset();
    dataset.addSeries(
        Style.line(one.name()),
        new double[][] {one.xs(), one.xs(), one.xs(), middles, one.lows(), one.highs()});
    return dataset;
  }

  private static XYLineAndShapeRenderer renderer(Series one, int colour) {
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(true, one.mark() == Mark.POINTS);
    if (one.mark() == Mark.BAND) {
      DeviationRenderer band = new DeviationRenderer(true, false);
      band.setAlpha(1);
      renderer = band;
    }
    renderer.setDrawSeriesLineAsPath(true);
    renderer.setSeriesPaint(0, Style.colour(colour));
    renderer.setSeriesFillPaint(0, Style.colour(colour));
    renderer.setSeriesShape(0, new Ellipse2D.Double(-4, -4, 8, 8));
    renderer.setSeriesStroke(
        0,
        one.mark() == Mark.GUIDE
            ? new BasicStroke(
                1, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {4, 4}, 0)
            : new BasicStroke(2, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    renderer.setSeriesVisibleInLegend(0, !one.name().isEmpty());
    renderer.setLegendLine(new Line2D.Double(-12, 0, 12, 0));
    return renderer;
  }
}
