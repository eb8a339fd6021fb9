package rankine.io.probe;

import com.carrotsearch.hppc.DoubleArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import rankine.io.cases.CaseOutput.Gauge;
import rankine.io.cases.CaseOutput.Lineout;
import rankine.io.plot.Axis;
import rankine.io.plot.LinePlot;
import rankine.io.plot.Panel;
import rankine.io.plot.Sheet;
import rankine.linalg.SmallMatrices;
import rankine.support.Text;

/** Plots a probe from its file, so that a restarted run shows all of it. */
record ProbePlots(String title, Columns columns) {
  /** A lineout with more times shows this many, evenly chosen. */
  private static final int MOST_CURVES = 6;

  Sheet of(Gauge gauge, ProbeFile file) throws IOException {
    List<double[]> rows = new ArrayList<>();
    file.table.read(rows::add);
    double[] times = column(rows, Columns.TIME);
    return sheet(
        Text.format(
            "gauge %s, %s %s",
            gauge.name(),
            gauge.moving() ? "moving from" : "at",
            SmallMatrices.text(gauge.position())),
        "t",
        (plot, column) -> plot.line("", times, column(rows, column)));
  }

  Sheet of(Lineout lineout, ProbeFile file) throws IOException {
    double[] along = SmallMatrices.plus(lineout.to(), -1, lineout.from());
    double length = SmallMatrices.norm(along);
    double[] unit = SmallMatrices.unit(along);
    double[] outside = new double[columns.count()];
    Arrays.fill(outside, Double.NaN);
    Map<Double, double[][]> curves = new LinkedHashMap<>();
    for (double time : shownTimes(file)) {
      double[][] rows = new double[lineout.points()][];
      Arrays.fill(rows, outside);
      curves.put(time, rows);
    }
    int last = lineout.points() - 1;
    file.table.read(
        row -> {
          double[][] rows = curves.get(row[Columns.TIME]);
          if (rows != null) {
            double distance =
                SmallMatrices.dot(
                    SmallMatrices.plus(columns.position(row), -1, lineout.from()), unit);
            rows[Math.clamp(Math.round(distance / length * last), 0, last)] = row;
          }
        });
    int[] axes = IntStream.range(0, along.length).filter(axis -> along[axis] != 0).toArray();
    double[] places =
        IntStream.rangeClosed(0, last)
            .mapToDouble(k -> axes.length == 1 ? lineout.point(k)[axes[0]] : length * k / last)
            .toArray();
    return sheet(
        Text.format(
            "lineout %s, from %s to %s",
            lineout.name(), SmallMatrices.text(lineout.from()), SmallMatrices.text(lineout.to())),
        axes.length == 1 ? columns.names().get(Columns.POSITION + axes[0]) : "distance",
        (plot, column) ->
            curves.forEach(
                (time, rows) ->
                    plot.line(
                        Text.format("t = %.4g", time),
                        places,
                        column(Arrays.asList(rows), column))));
  }

  private static double[] shownTimes(ProbeFile file) throws IOException {
    DoubleArrayList times = new DoubleArrayList();
    file.table.read(
        row -> {
          if (times.isEmpty() || times.get(times.size() - 1) != row[Columns.TIME]) {
            times.add(row[Columns.TIME]);
          }
        });
    int shown = Math.min(times.size(), MOST_CURVES);
    return IntStream.range(0, shown)
        .mapToDouble(k -> times.get(k * (times.size() - 1) / Math.max(1, shown - 1)))
        .toArray();
  }

  /** A velocity that is round-off beside the others, as across a wall, shows as 0. */
  private double[] column(List<double[]> rows, int column) {
    double fastest =
        rows.stream()
            .flatMapToDouble(row -> Arrays.stream(row, columns.velocity(), columns.material()))
            .filter(Double::isFinite)
            .map(Math::abs)
            .max()
            .orElse(0);
    double noise = column < columns.velocity() || column > columns.material() ? 0 : 1e-12 * fastest;
    return rows.stream()
        .mapToDouble(row -> Math.abs(row[column]) < noise ? 0 : row[column])
        .toArray();
  }

  /** A plot for each column from the density on, but for the material's number. */
  private Sheet sheet(String subject, String abscissa, BiConsumer<LinePlot, Integer> fill) {
    int perRow = columns.dimension() == 1 ? 2 : 3;
    List<Panel> plots = new ArrayList<>();
    for (int column = columns.density(); column < columns.count(); column++) {
      if (column == columns.material()) {
        continue;
      }
      LinePlot plot =
          new LinePlot(columns.names().get(column), Axis.linear(abscissa), Axis.linear(""))
              .sized(perRow == 2 ? 560 : 440, 310);
      fill.accept(plot, column);
      plots.add(plot);
    }
    return new Sheet(
        title + ", " + subject, plots.stream().gather(Gatherers.windowFixed(perRow)).toList());
  }
}
