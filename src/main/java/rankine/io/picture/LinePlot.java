package rankine.io.picture;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.io.picture.Palette.Ink;

/**
 * A quantity against one coordinate. Each column of pixels spans the values found there, so a 1D
 * run gives a line, and in 2D or 3D the band's thickness is the departure from symmetry.
 */
final class LinePlot {
  static final int HEIGHT = 240;

  private final Range xs;
  private final int width;
  private final double[] highest;
  private final double[] negatedLowest;

  /** Collective. */
  LinePlot(
      Drawing drawing, IntFunction<double[]> abscissa, IntFunction<double[]> ordinate, int width) {
    this.width = width;
    Communicator comm = drawing.snapshot.comm();
    int zones = drawing.snapshot.spaces().zoneCount();
    xs =
        Range.over(
            comm, IntStream.range(0, zones).mapToObj(abscissa).flatMapToDouble(Arrays::stream));
    highest = new double[width];
    Arrays.fill(highest, Double.NEGATIVE_INFINITY);
    negatedLowest = highest.clone();
    for (int zone = 0; zone < zones; zone++) {
      double[] x =
          Arrays.stream(abscissa.apply(zone)).map(at -> (width - 1) * xs.share(at)).toArray();
      double[] y = ordinate.apply(zone);
      for (int[] simplex : drawing.simplices) {
        for (int k = 1; k < simplex.length; k++) {
          include(x[simplex[k - 1]], y[simplex[k - 1]], x[simplex[k]], y[simplex[k]]);
        }
      }
    }
    comm.allReduce(highest, width, Communicator.Reduction.MAX);
    comm.allReduce(negatedLowest, width, Communicator.Reduction.MAX);
  }

  private void include(double x0, double y0, double x1, double y1) {
    int last = Math.clamp(Math.round(Math.max(x0, x1)), 0, width - 1);
    for (int column = Math.clamp(Math.round(Math.min(x0, x1)), 0, last); column <= last; column++) {
      double y = x0 == x1 ? y0 : y0 + (y1 - y0) * Math.clamp((column - x0) / (x1 - x0), 0, 1);
      highest[column] = Math.max(highest[column], y);
      negatedLowest[column] = Math.max(negatedLowest[column], -y);
    }
  }

  void draw(Canvas canvas, String title, int left, int top, Optional<DoubleUnaryOperator> exact) {
    double[] curve =
        exact
            .map(
                f ->
                    IntStream.range(0, width)
                        .mapToDouble(column -> f.applyAsDouble(xs.at(column / (width - 1.0))))
                        .toArray())
            .orElse(new double[0]);
    Range span =
        Range.of(
            Stream.of(
                    Arrays.stream(highest),
                    Arrays.stream(negatedLowest).map(y -> -y),
                    Arrays.stream(curve))
                .flatMapToDouble(part -> part));
    Axes axes =
        new Axes(canvas, left, top, width, HEIGHT, xs, new Range(span.at(-0.05), span.at(1.05)));
    axes.grid();
    axes.label(title);
    for (int column = 0; column < width; column++) {
      int next = Math.min(column + 1, width - 1);
      if (Double.isFinite(highest[column] + highest[next])) {
        canvas.line(
            left + column,
            axes.y(highest[column]),
            left + column,
            axes.y(-negatedLowest[column]),
            1.5,
            Ink.BLUE);
        canvas.line(
            left + column,
            axes.y(highest[column]),
            left + next,
            axes.y(highest[next]),
            2,
            Ink.BLUE);
        canvas.line(
            left + column,
            axes.y(-negatedLowest[column]),
            left + next,
            axes.y(-negatedLowest[next]),
            2,
            Ink.BLUE);
      }
    }
    for (int column = 1; column < curve.length; column++) {
      canvas.line(
          left + column - 1,
          axes.y(curve[column - 1]),
          left + column,
          axes.y(curve[column]),
          1.4,
          Ink.RED);
    }
    if (exact.isPresent()) {
      legend(canvas, "computed", Ink.BLUE, left + width - 310, top - 15);
      legend(canvas, "exact, without walls", Ink.RED, left + width - 185, top - 15);
    }
  }

  private static void legend(Canvas canvas, String text, Ink ink, int x, int y) {
    canvas.line(x, y, x + 22, y, 2, ink);
    canvas.text(text, x + 30, y, Axes.TEXT, Canvas.LEFT);
  }
}
