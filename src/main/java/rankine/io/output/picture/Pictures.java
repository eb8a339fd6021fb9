package rankine.io.output.picture;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.LaghosConventions;
import rankine.hydro.Scenario;
import rankine.io.OutputFiles;
import rankine.io.output.Snapshot;
import rankine.io.plot.Headless;
import rankine.io.plot.Panel;
import rankine.io.plot.Range;
import rankine.io.plot.Sheet;
import rankine.physics.Symmetry;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** PREFIX_STEP.png: the fields, and the density's profile where the exact one is known. */
public final class Pictures implements Consumer<Snapshot> {
  private static final int PLOT_WIDTH = 560;

  private final Path prefix;
  private final Scenario problem;
  private final boolean radial;
  private final Optional<Slice> slice;

  /** The density, of the distance and the time. */
  private final Optional<DoubleBinaryOperator> exact;

  /** Prepares the pictures; the slice is the plane on which a 3D mesh is shown. Collective. */
  public Pictures(Communicator comm, Path prefix, Scenario problem, Optional<Slice> slice) {
    this.slice = slice;
    this.prefix = prefix;
    this.problem = problem;
    Optional<DoubleBinaryOperator> blastWave =
        problem.laghos().flatMap(LaghosConventions::blastWave).map(wave -> wave.get()::density);
    radial = blastWave.isPresent();
    exact =
        blastWave.or(
            () ->
                problem.laghos().flatMap(LaghosConventions::shockTube).map(tube -> tube::density));
    Optional<String> complaint = OutputFiles.attemptOnFirst(comm, Headless::prepare);
    if (complaint.isPresent()) {
      throw new RunFailedException("--png: " + complaint.get());
    }
  }

  private Path file(long step) {
    return OutputFiles.suffixed(prefix, Text.format("_%06d.png", step));
  }

  @Override
  public void accept(Snapshot snapshot) {
    Drawing drawing = new Drawing(snapshot);
    Sheet sheet = snapshot.spaces().dimension() == 1 ? plots(drawing) : maps(drawing);
    Path file = file(snapshot.clock().step());
    OutputFiles.writeOnFirst(snapshot.comm(), file, () -> sheet.write(file));
  }

  private String heading(Drawing drawing) {
    Clock clock = drawing.snapshot.clock();
    return Text.format("%s, t = %.4g, step %d", problem.name(), clock.time(), clock.step());
  }

  /** A panel for each quantity. */
  private static List<List<Panel>> rows(Drawing drawing, int perRow, IntFunction<Panel> panel) {
    return IntStream.range(0, drawing.quantities.size())
        .mapToObj(panel)
        .gather(Gatherers.windowFixed(perRow))
        .toList();
  }

  private Optional<DoubleUnaryOperator> exactNow(Drawing drawing) {
    double time = drawing.snapshot.clock().time();
    return exact.map(density -> x -> density.applyAsDouble(radial ? Math.abs(x) : x, time));
  }

  private Panel profile(Drawing drawing, String title, boolean byRadius, int which, int width) {
    IntFunction<double[]> abscissa =
        byRadius ? drawing::radius : tile -> drawing.coordinate(tile, 0);
    DoubleStream places =
        IntStream.range(0, drawing.tiles()).mapToObj(abscissa).flatMapToDouble(Arrays::stream);
    Range xs = byRadius ? Range.over(drawing.snapshot.comm(), places) : drawing.extent(0);
    return new ProfilePlot(drawing, xs, abscissa, tile -> drawing.quantity(tile, which), width)
        .panel(title, which == 0 ? exactNow(drawing) : Optional.empty());
  }

  private Sheet plots(Drawing drawing) {

    return new Sheet(
        heading(drawing),
        rows(
            drawing,
            2,
            which -> profile(drawing, drawing.quantities.get(which), false, which, PLOT_WIDTH)));
  }

  private Sheet maps(Drawing drawing) {
    Slice plane = new Slice(2, 0);
    String remark = "";
    if (drawing.snapshot.spaces().dimension() == 3) {
      plane = slice.orElseGet(() -> DefaultSlice.of(problem, drawing));
      Range extent = drawing.extent(plane.axis());
      boolean meets = Math.abs(extent.share(plane.at()) - 0.5) < 0.5 + 1e-6;
      remark =
          Text.format(
              ", slice at %c = %.3g%s",
              "xyz".charAt(plane.axis()),
              Math.abs(plane.at()) < 1e-9 * extent.length() ? 0 : plane.at(),
              meets ? "" : ", outside the mesh");
      plane = meets ? new Slice(plane.axis(), FieldMap.offFaces(plane.at(), extent)) : plane;
    }
    FieldMap map = new FieldMap(drawing, plane, problem.symmetry() == Symmetry.AXISYMMETRIC);
    List<List<Panel>> rows =
        new ArrayList<>(rows(drawing, map.width < 200 ? drawing.quantities.size() : 2, map::panel));
    if (exact.isPresent()) {
      int width = rows.getFirst().stream().mapToInt(Panel::width).sum();
      String title = "density against " + (radial ? "radius" : "x");
      rows.add(List.of(profile(drawing, title, radial, 0, width)));
    }
    return new Sheet(heading(drawing) + remark, rows);
  }
}
