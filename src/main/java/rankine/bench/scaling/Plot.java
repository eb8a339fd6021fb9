package rankine.bench.scaling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.text.StringEscapeUtils;
import rankine.support.Text;

/** A log-log plot in SVG: the rate against the ranks, or against the size if only that varies. */
final class Plot {
  private static final int LEFT = 80;
  private static final int TOP = 44;
  private static final int WIDTH = 600;
  private static final int HEIGHT = 340;
  private static final int LINE = 20;

  /** Okabe and Ito's, which stay distinct under colour blindness. */
  private static final List<String> COLOURS =
      Text.words("#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #000000");

  private record Curve(String label, double[] xs, double[] ys) {
    double ideal() {
      return ys[0] * xs[xs.length - 1] / xs[0];
    }
  }

  /** Whole powers of two around the values. */
  private record Axis(int low, int high) {
    static Axis around(DoubleStream values) {
      double[] logs = values.map(Axis::log2).sorted().toArray();
      int low = logs.length == 0 ? 0 : (int) Math.floor(logs[0] + 1e-9);
      return new Axis(
          low,
          Math.max(low + 1, logs.length == 0 ? 0 : (int) Math.ceil(logs[logs.length - 1] - 1e-9)));
    }

    static double log2(double value) {
      return Math.log(value) / Math.log(2);
    }

    double fraction(double value) {
      return (log2(value) - low) / (high - low);
    }

    double[] ticks() {
      return IntStream.iterate(low, power -> power <= high, power -> power + 1 + (high - low) / 9)
          .mapToDouble(power -> Math.scalb(1.0, power))
          .toArray();
    }
  }

  private final StringBuilder svg = new StringBuilder();
  private final List<Curve> curves;
  private final boolean ideal;
  private final Axis across;
  private final Axis up;

  private Plot(List<Curve> curves, boolean ideal) {
    this.curves = curves;
    this.ideal = ideal;
    across = Axis.around(curves.stream().flatMapToDouble(curve -> Arrays.stream(curve.xs())));
    up =
        Axis.around(
            curves.stream()
                .flatMapToDouble(
                    curve ->
                        DoubleStream.concat(
                            Arrays.stream(curve.ys()),
                            ideal ? DoubleStream.of(curve.ideal()) : DoubleStream.empty())));
  }

  static String of(Scaling scaling, List<List<Point>> series) {
    List<Measurement> all = series.stream().flatMap(List::stream).map(Point::median).toList();
    String rate =
        all.stream().map(Measurement::rateName).distinct().collect(Collectors.joining(" or "));
    if (all.stream().map(Measurement::ranks).distinct().count() == 1
        && all.stream().map(Measurement::size).distinct().count() > 1) {
      List<Curve> curves = new ArrayList<>();
      all.stream()
          .sorted(Comparator.comparingLong(Measurement::size))
          .collect(Collectors.groupingBy(Measurement::label, TreeMap::new, Collectors.toList()))
          .forEach((label, runs) -> curves.add(curve(label, runs, run -> (double) run.size())));
      return new Plot(curves, false)
          .draw("Saturation on " + Text.count(all.getFirst().ranks(), "rank"), "Size", rate);
    }
    List<Curve> curves = new ArrayList<>();
    for (List<Point> points : series) {
      Measurement first = points.getFirst().median();
      curves.add(
          curve(
              first.label()
                  + ", size "
                  + scaling.fixedSize(first)
                  + (scaling == Scaling.WEAK ? " a rank" : ""),
              points.stream().map(Point::median).toList(),
              Measurement::ranks));
    }
    return new Plot(curves, true)
        .draw("Rate under " + scaling.word() + " scaling; dashed lines are ideal", "Ranks", rate);
  }

  private static Curve curve(
      String label, List<Measurement> runs, ToDoubleFunction<Measurement> x) {
    return new Curve(
        label,
        runs.stream().mapToDouble(x).toArray(),
        runs.stream().mapToDouble(Measurement::rate).toArray());
  }

  private String draw(String title, String xName, String yName) {
    int legend = TOP + HEIGHT + 3 * LINE;
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' font-family='sans-serif' font-size='13'>",
        LEFT + WIDTH + 40, legend + LINE * curves.size());
    add("<rect width='100%%' height='100%%' fill='white'/>");
    text(LEFT + WIDTH / 2.0, LINE, "middle", title);
    text(LEFT + WIDTH / 2.0, TOP + HEIGHT + 2 * LINE, "middle", xName);
    text(LEFT - 8, TOP - 16, "end", yName);
    for (double tick : across.ticks()) {
      line(x(tick), TOP, x(tick), TOP + HEIGHT, "stroke='#ddd'");
      text(x(tick), TOP + HEIGHT + LINE, "middle", number(tick));
    }
    for (double tick : up.ticks()) {
      line(LEFT, y(tick), LEFT + WIDTH, y(tick), "stroke='#ddd'");
      text(LEFT - 8, y(tick) + 4, "end", number(tick));
    }
    for (int i = 0; i < curves.size(); i++) {
      draw(curves.get(i), COLOURS.get(i % COLOURS.size()), legend + LINE * i);
    }
    return svg + "</svg>\n";
  }

  private void draw(Curve curve, String colour, int legend) {
    double[] xs = curve.xs();
    double[] ys = curve.ys();
    String solid = "stroke='" + colour + "' stroke-width='2'";
    if (ideal) {
      line(
          x(xs[0]),
          y(ys[0]),
          x(xs[xs.length - 1]),
          y(curve.ideal()),
          "stroke='" + colour + "' stroke-dasharray='4'");
    }
    for (int i = 0; i < xs.length; i++) {
      if (i > 0) {
        line(x(xs[i - 1]), y(ys[i - 1]), x(xs[i]), y(ys[i]), solid);
      }
      add("<circle cx='%.1f' cy='%.1f' r='4' fill='%s'/>", x(xs[i]), y(ys[i]), colour);
    }
    line(LEFT, legend, LEFT + 24, legend, solid);
    text(LEFT + 32, legend + 4, "start", curve.label());
  }

  private static String number(double value) {
    return Text.format(value >= 1 && value < 1e7 ? "%.0f" : "%.3g", value);
  }

  private double x(double value) {
    return LEFT + WIDTH * across.fraction(value);
  }

  private double y(double value) {
    return TOP + HEIGHT * (1 - up.fraction(value));
  }

  private void line(double x1, double y1, double x2, double y2, String style) {
    add("<line x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f' %s/>", x1, y1, x2, y2, style);
  }

  private void text(double x, double y, String anchor, String text) {
    add(
        "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>",
        x, y, anchor, StringEscapeUtils.escapeXml10(text));
  }

  private void add(String element, Object... values) {
    svg.append(Text.format(element, values)).append('\n');
  }
}
