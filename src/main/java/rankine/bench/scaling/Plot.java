package rankine.bench.scaling;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rankine.io.plot.Axis;
import rankine.io.plot.LinePlot;
import rankine.io.plot.StackedBars;
import rankine.support.Text;

/** The plots of a study, in SVG. */
final class Plot {
  private Plot() {}

  /** The rate against the ranks, or against the size if only that varies. */
  static String of(Scaling scaling, List<List<Point>> series) {
    List<Measurement> all = series.stream().flatMap(List::stream).map(Point::median).toList();
    String rate =
        all.stream().map(Measurement::rateName).distinct().collect(Collectors.joining(" or "));
    if (all.stream().map(Measurement::ranks).distinct().count() == 1
        && all.stream().map(Measurement::size).distinct().count() > 1) {
      LinePlot plot =
          plot("Saturation on " + Text.count(all.getFirst().ranks(), "rank"), "Size", rate);
      all.stream()
          .sorted(Comparator.comparingLong(Measurement::size))
          .collect(Collectors.groupingBy(Measurement::label, TreeMap::new, Collectors.toList()))
          .forEach(
              (label, runs) ->
                  plot.points(
                      label,
                      values(runs, run -> (double) run.size()),
                      values(runs, Measurement::rate)));
      return plot.svg();
    }
    LinePlot plot =
        plot("Rate under " + scaling.word() + " scaling; dashed lines are ideal", "Ranks", rate);
    for (List<Point> points : series) {
      List<Measurement> runs = points.stream().map(Point::median).toList();
      Measurement first = runs.getFirst();
      double[] ranks = values(runs, Measurement::ranks);
      plot.points(name(scaling, first), ranks, values(runs, Measurement::rate))
          .guide(ranks, values(runs, run -> first.rate() * run.ranks() / first.ranks()));
    }
    return plot.svg();
  }

  static String efficiency(Scaling scaling, List<List<Point>> series) {
    LinePlot plot =
        new LinePlot(
            "Efficiency under " + scaling.word() + " scaling; dashed lines are ideal",
            Axis.log("Ranks"),
            Axis.linear("Efficiency %"));
    for (List<Point> points : series) {
      List<Measurement> runs = points.stream().map(Point::median).toList();
      double[] ranks = values(runs, Measurement::ranks);
      double[] shares = points.stream().mapToDouble(point -> 100 * point.efficiency()).toArray();
      plot.points(name(scaling, runs.getFirst()), ranks, shares)
          .guide(ranks, values(runs, _ -> 100));
    }
    return plot.svg();
  }

  /** A bar for each run of the solver. With several series, it is named by its row of time.md. */
  static String time(List<List<Point>> series) {
    List<Measurement> runs =
        series.stream()
            .flatMap(List::stream)
            .map(Point::median)
            .filter(run -> !TimeShares.of(run).isEmpty())
            .toList();
    boolean one = series.size() == 1;
    List<String> labels =
        IntStream.range(0, runs.size())
            .mapToObj(row -> Integer.toString(one ? runs.get(row).ranks() : row + 1))
            .toList();
    SequencedMap<String, double[]> parts = new LinkedHashMap<>();
    for (String part : TimeShares.PARTS) {
      parts.put(
          part.replace(" %", ""), values(runs, run -> TimeShares.of(run).getOrDefault(part, 0.0)));
    }
    String across = one ? "Ranks" : "Row of time.md";
    return new StackedBars("Where the time goes", across, "% of the time loop", labels, parts)
        .svg();
  }

  private static String name(Scaling scaling, Measurement run) {
    String size = scaling.fixedSize(run) + (scaling == Scaling.WEAK ? " a rank" : "");
    return run.label() + ", size " + size;
  }

  private static LinePlot plot(String title, String across, String rate) {
    return new LinePlot(title, Axis.log(across), Axis.log(rate));
  }

  private static double[] values(List<Measurement> runs, ToDoubleFunction<Measurement> value) {
    return runs.stream().mapToDouble(value).toArray();
  }
}
