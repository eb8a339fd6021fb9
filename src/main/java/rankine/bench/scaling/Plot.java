package rankine.bench.scaling;

import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import rankine.io.internal.plot.Axis;
import rankine.io.internal.plot.LinePlot;
import rankine.support.Text;

/** A log-log plot in SVG: the rate against the ranks, or against the size if only that varies. */
final class Plot {
  private Plot() {}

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
      String size = scaling.fixedSize(first) + (scaling == Scaling.WEAK ? " a rank" : "");
      plot.points(first.label() + ", size " + size, ranks, values(runs, Measurement::rate))
          .guide(ranks, values(runs, run -> first.rate() * run.ranks() / first.ranks()));
    }
    return plot.svg();
  }

  private static LinePlot plot(String title, String across, String rate) {
    return new LinePlot(title, Axis.log(across), Axis.log(rate));
  }

  private static double[] values(List<Measurement> runs, ToDoubleFunction<Measurement> value) {
    return runs.stream().mapToDouble(value).toArray();
  }
}
