package rankine.io.picture;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.io.OutputFiles;
import rankine.io.field.FieldWriter;
import rankine.io.field.Snapshot;
import rankine.physics.Model;
import rankine.physics.Problem;
import rankine.physics.Problems;
import rankine.physics.Sedov;
import rankine.physics.SedovSolution;
import rankine.physics.SodSolution;
import rankine.support.Text;

/** PREFIX_STEP.png: four fields, and the density's profile where the exact one is known. */
public final class Pictures implements FieldWriter {
  private static final int MARGIN = 60;
  private static final int COLOUR_BAR = 70;
  private static final int HEADING = 80;
  private static final int BETWEEN_ROWS = 66;
  private static final int PLOT_WIDTH = 480;

  private final Path prefix;
  private final Model problem;
  private final boolean radial;

  /** The density, of the distance and the time. */
  private final Optional<DoubleBinaryOperator> exact;

  /** Collective. */
  public Pictures(Communicator comm, Path prefix, Model problem, int dimension) {
    this.prefix = prefix;
    this.problem = problem;
    radial = problem instanceof Sedov;
    if (problem instanceof Sedov sedov) {
      exact = Optional.of(new SedovSolution(sedov, dimension)::density);
    } else {
      exact =
          problem.equals(Problems.numbered(2, 1))
              ? Optional.of(new SodSolution((Problem) problem)::density)
              : Optional.empty();
    }
    OutputFiles.prepare(comm, "--png", file(0));
  }

  private Path file(long step) {
    return OutputFiles.suffixed(prefix, Text.format("_%06d.png", step));
  }

  @Override
  public void write(Snapshot snapshot) {
    Drawing drawing = new Drawing(snapshot);
    Canvas canvas = snapshot.spaces().dimension() == 1 ? plots(drawing) : maps(drawing);
    Path file = file(snapshot.clock().step());
    OutputFiles.writeOnFirst(
        snapshot.comm(), file, () -> OutputFiles.replace(file, out -> out.write(canvas.png())));
  }

  private Canvas canvas(Drawing drawing, int width, int height, String remark) {
    Canvas canvas = new Canvas(width, height);
    Clock clock = drawing.snapshot.clock();
    canvas.text(
        Text.format("%s, t = %.4g, step %d%s", problem.name(), clock.time(), clock.step(), remark),
        MARGIN,
        26,
        15,
        Canvas.LEFT);
    return canvas;
  }

  private Optional<DoubleUnaryOperator> exactNow(Drawing drawing) {
    double time = drawing.snapshot.clock().time();
    return exact.map(density -> x -> density.applyAsDouble(radial ? Math.abs(x) : x, time));
  }

  private Canvas plots(Drawing drawing) {
    int column = MARGIN + PLOT_WIDTH + 20;
    int row = LinePlot.HEIGHT + BETWEEN_ROWS;
    Canvas canvas = canvas(drawing, 2 * column + 10, HEADING + 2 * row - 30, "");
    for (int i = 0; i < Drawing.QUANTITIES.size(); i++) {
      int which = i;
      new LinePlot(
              drawing,
              zone -> drawing.coordinate(zone, 0),
              zone -> drawing.quantity(zone, which),
              PLOT_WIDTH)
          .draw(
              canvas,
              Drawing.QUANTITIES.get(which),
              MARGIN + which % 2 * column,
              HEADING + which / 2 * row,
              which == 0 ? exactNow(drawing) : Optional.empty());
    }
    return canvas;
  }

  private Canvas maps(Drawing drawing) {
    double plane = 0;
    String remark = "";
    if (drawing.snapshot.spaces().dimension() == 3) {
      Range zs = drawing.extent(2);
      plane = radial ? Math.clamp(0.0, zs.low(), zs.high()) : zs.at(0.5);
      remark = Text.format(", slice at z = %.3g", Math.abs(plane) < 1e-9 * zs.length() ? 0 : plane);
      // A plane of faces belongs to two zones or, on a wall, perhaps to none.
      plane = Math.min(plane + 1e-6 * zs.length(), zs.at(1 - 1e-6));
    }
    FieldMap map = new FieldMap(drawing, plane);
    int perRow = map.width < 200 ? 4 : 2;
    int column = MARGIN + Math.max(map.width, 120) + COLOUR_BAR;
    int row = map.barHeight() + BETWEEN_ROWS;
    int bottom = HEADING + Drawing.QUANTITIES.size() / perRow * row;
    Canvas canvas =
        canvas(
            drawing,
            perRow * column + 10,
            bottom - 30 + (exact.isPresent() ? LinePlot.HEIGHT + BETWEEN_ROWS : 0),
            remark);
    for (int which = 0; which < Drawing.QUANTITIES.size(); which++) {
      map.draw(canvas, which, MARGIN + which % perRow * column, HEADING + which / perRow * row);
    }
    if (exact.isPresent()) {
      new LinePlot(
              drawing,
              radial ? drawing::radius : zone -> drawing.coordinate(zone, 0),
              zone -> drawing.quantity(zone, 0),
              perRow * column - MARGIN - 40)
          .draw(
              canvas,
              "density against " + (radial ? "radius" : "x"),
              MARGIN,
              bottom,
              exactNow(drawing));
    }
    return canvas;
  }
}
