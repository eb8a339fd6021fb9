package rankine.io.probe;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOFunction;
import rankine.comm.Communicator;
import rankine.device.kernel.ZoneShape;
import rankine.hydro.Simulation;
import rankine.io.Backups;
import rankine.io.OutputFiles;
import rankine.io.cases.CaseOutput;
import rankine.io.cases.CaseOutput.Gauge;
import rankine.io.cases.CaseOutput.Lineout;
import rankine.io.checkpoint.Checkpoint;
import rankine.io.checkpoint.Lineage;
import rankine.io.output.Output;
import rankine.io.output.Ownership;
import rankine.io.plot.Sheet;
import rankine.linalg.SmallMatrices;
import rankine.support.BadInputException;
import rankine.support.Notices;

/** A run's lineouts and gauges. */
public final class Probes implements Output {
  /** The checkpoint's section with each file's {@link Tally}. */
  private static final String SECTION = "probes";

  /** The checkpoint's section with the moving gauges' positions, once a run remaps. */
  private static final String PLACES = "gauges";

  /** The gauges' rows wait this long, or until they are so many, as opening a file is slow. */
  private static final long WAIT_NANOS = 2_000_000_000L;

  private static final int MOST_WAITING = 50_000;

  /** The points of a lineout that are read together. */
  private static final int BATCH = 64;

  /** About so many zones are near a point in 3D, and a GPU sends them all. */
  private static final int NEAR_ZONES = 8;

  private final Communicator comm;
  private final Simulation simulation;
  private final CaseOutput plan;
  private final Path prefix;
  private final boolean plots;
  private final Notices notices;
  private final Columns columns;
  private final Readings readings;
  private final List<SamplePoint> spots;
  private final MovingGauges moving;

  /** The lineouts' and then the gauges'. */
  private final List<ProbeFile> files;

  private Optional<Supplier<List<double[]>>> underWay = Optional.empty();

  /** Until this is done, the gauges' files may be taking rows on another thread. */
  private CompletableFuture<Void> printing = CompletableFuture.completedFuture(null);

  private long flushedAt = System.nanoTime();
  private int waiting;
  private volatile boolean hasFailed;
  private boolean resumed;

  /**
   * Finds the gauges in the mesh of t = 0, so it must precede the loading of a checkpoint. Touches
   * no file.
   *
   * @param plots whether each file is drawn when the run ends
   */
  public Probes(
      Simulation simulation, CaseOutput plan, Path prefix, boolean plots, Notices notices) {
    comm = simulation.machine().comm();
    this.plots = plots;
    this.notices = notices;
    this.simulation = simulation;
    this.plan = plan;
    this.prefix = prefix;
    columns = Columns.of(simulation);
    readings = new Readings(simulation, !plan.gauges().stream().allMatch(Gauge::moving));
    files = plan.names().stream().map(name -> new ProbeFile(table(prefix, name), columns)).toList();
    spots =
        plan.gauges().stream()
            .map(gauge -> new SamplePoint(gauge.position(), gauge.moving()))
            .toList();
    List<double[]> rows = readings.at(spots);
    for (int k = 0; k < rows.size(); k++) {
      Gauge gauge = plan.gauges().get(k);
      if (gauge.moving() && !columns.isInside(rows.get(k))) {
        throw new BadInputException(
            "%s: the moving gauge %s starts outside the mesh, at %s, so it has no material to follow. Move it inside.",
            gauge.where(), gauge.name(), SmallMatrices.text(gauge.position()));
      }
    }
    moving = new MovingGauges(simulation, plan.gauges(), spots, readings, this::collect, notices);
  }

  public static Path table(Path prefix, String name) {
    return OutputFiles.suffixed(prefix, "_" + name + ".csv");
  }

  public static Path picture(Path prefix, String name) {
    return OutputFiles.suffixed(prefix, "_" + name + ".png");
  }

  /** The most that the probes take of rank 0's heap, in bytes. Not collective. */
  public static double heap(CaseOutput plan, ZoneShape shape, boolean plots, boolean gpu) {
    int dimension = shape.dimension();
    // A zone's unknowns, held and fetched, and at most one thread's bases and lane of tables.
    double perZone =
        (gpu ? 6.0 + 2 * NEAR_ZONES : 4) * (dimension * shape.nodes() + shape.l2Dofs())
            + 30.0 * shape.nodes()
            + (gpu ? 22.0 + NEAR_ZONES : 20) * shape.points();
    double zones = Math.max(plan.gauges().size(), plan.lineouts().isEmpty() ? 0 : BATCH);
    double points = plan.lineouts().stream().mapToInt(Lineout::points).max().orElse(0);
    // A row as numbers and as text; a plot holds several curves.
    double rows = points * (plots ? 4 : 1) + (plan.gauges().isEmpty() ? 0 : MOST_WAITING);
    return Double.BYTES * zones * perZone
        + rows * (128 + 72.0 * new Columns(dimension, List.of()).count());
  }

  private List<double[]> inside(List<double[]> rows) {
    return rows.stream().filter(columns::isInside).toList();
  }

  private List<double[]> rows(Lineout lineout) {
    return inside(
        readings.at(IntStream.range(0, lineout.points()).mapToObj(lineout::point), BATCH));
  }

  /** The present rows of a file, given those of all gauges. */
  private List<double[]> rows(int file, List<double[]> ofGauges) {
    int gauge = file - plan.lineouts().size();
    return gauge < 0 ? rows(plan.lineouts().get(file)) : inside(List.of(ofGauges.get(gauge)));
  }

  @Override
  public void resume(Simulation restored, Path checkpoint, Lineage lineage) {
    resumed = true;
    moving.moveTo(Checkpoint.numbers(checkpoint, PLACES));
    double[] sums =
        Arrays.copyOf(Checkpoint.numbers(checkpoint, SECTION), Tally.SUMS * files.size());
    List<double[]> ofGauges = readings.at(spots);
    for (int k = 0; k < files.size(); k++) {
      ProbeFile file = files.get(k);
      Tally expected = new Tally(Arrays.copyOfRange(sums, k * Tally.SUMS, (k + 1) * Tally.SUMS));
      List<double[]> present = rows(k, ofGauges);
      Ownership.require(
          comm, file.path(), "-k another prefix", () -> file.check(now(), expected, present));
    }
  }

  @Override
  public void survey(Simulation starting, Backups backups) throws IOException {
    for (int k = 0; k < files.size(); k++) {
      ProbeFile file = files.get(k);
      if (!resumed) {
        backups.replaced(file.path());
        backups.displaced(picture(prefix, plan.names().get(k)));
      } else if (file.goesBeyond(now() + simulation.clock().dt())) {
        backups.cut(file.path());
      }
    }
  }

  private double now() {
    return simulation.clock().time();
  }

  @Override
  public void begin(Simulation starting) {
    List<double[]> ofGauges = readings.at(spots);
    for (int k = 0; k < files.size(); k++) {
      ProbeFile file = files.get(k);
      List<double[]> present = rows(k, ofGauges);
      if (present.isEmpty() && now() == 0) {
        notices.warn(
            file.path() + " has no row for t = 0, as its probe lies wholly outside the mesh then.");
      }
      boolean due = k >= plan.lineouts().size() || now() == 0 || plan.times().includes(now());
      OutputFiles.writeOnFirst(
          comm,
          file.path(),
          () -> file.write(now(), file.begin(now(), resumed) || due ? present : List.of()));
    }
  }

  @Override
  public void attempted(Simulation running, boolean accepted, boolean last) {
    collect();
    if (last || (accepted && plan.times().includes(now()))) {
      for (int k = 0; k < plan.lineouts().size(); k++) {
        ProbeFile file = files.get(k);
        List<double[]> rows = rows(plan.lineouts().get(k));
        OutputFiles.writeOnFirst(comm, file.path(), () -> file.write(now(), rows));
      }
    }
    if (accepted && !spots.isEmpty()) {
      underWay = Optional.of(readings.start(spots));
    }
    if (last) {
      collect();
    }
    if (waiting > 0
        && (last
            || waiting >= MOST_WAITING
            || comm.max(System.nanoTime() - flushedAt > WAIT_NANOS ? 1 : 0) > 0)) {
      OutputFiles.writeOnFirst(comm, table(prefix, "*"), last ? this::flush : this::flushAside);
      waiting = 0;
      flushedAt = System.nanoTime();
    }
    if (last && plots) {
      plot();
    }
  }

  @Override
  public void stop(Simulation stopped) {
    collect();
  }

  @Override
  public void close() {
    try {
      flush();
    } catch (IOException e) {
      notices.warn("the probes' last rows could not be written (" + OutputFiles.reason(e) + ").");
    }
  }

  /** Takes in the gauges' last reading. */
  private void collect() {
    List<double[]> rows = underWay.map(Supplier::get).orElse(List.of());
    underWay = Optional.empty();
    if (comm.rank() == 0 && !rows.isEmpty()) {
      printing = printing.thenRunAsync(() -> print(rows), readings.executor);
    }
    waiting += rows.size();
  }

  private void print(List<double[]> rows) {
    readings.executor.forRanges(
        rows.size(),
        (_, from, to) -> {
          for (int k = from; k < to; k++) {
            if (columns.isInside(rows.get(k))) {
              files.get(plan.lineouts().size() + k).add(rows.get(k));
            }
          }
        });
  }

  /** Writes the rows that wait. Not collective. */
  private void flush() throws IOException {
    printing.join();
    writeRows();
  }

  private void writeRows() throws IOException {
    Queue<IOException> failures = new ConcurrentLinkedQueue<>();
    readings.executor.forRanges(
        files.size(),
        (_, from, to) -> {
          try {
            for (ProbeFile file : files.subList(from, to)) {
              file.flush();
            }
          } catch (IOException e) {
            failures.add(e);
          }
        });
    if (!failures.isEmpty()) {
      throw failures.remove();
    }
  }

  /**
   * Writes the rows beside a GPU's next step. After a failure the rows wait on, and the next
   * reports it.
   */
  private void flushAside() throws IOException {
    if (hasFailed) {
      flush();
      hasFailed = false;
      return;
    }
    printing =
        printing.thenRunAsync(
            () -> {
              try {
                writeRows();
              } catch (IOException e) {
                hasFailed = true;
              }
            },
            readings.executor);
  }

  @Override
  public Map<String, byte[]> sections(Simulation saved) {
    return simulation.composition().isPresent()
        ? Map.of(SECTION, tallies(), PLACES, moving.places())
        : Map.of(SECTION, tallies());
  }

  /** Writes the rows that wait, and returns the files' sums; only rank 0's count. */
  private byte[] tallies() {
    collect();
    printing.join();

    for (ProbeFile file : files) {
      try {
        file.flush();
      } catch (IOException e) {
        // This must not cost the checkpoint. The rows wait on, and the next flush reports it.
      }
    }
    return Checkpoint.bytes(
        files.stream().flatMapToDouble(file -> Arrays.stream(file.before(now()).sums())));
  }

  /** Draws a picture of each probe's file. */
  private void plot() {
    ProbePlots sheets = new ProbePlots(simulation.settings().problem().name(), columns);
    Iterator<ProbeFile> next = files.iterator();
    plan.lineouts().forEach(line -> plot(line.name(), next.next(), file -> sheets.of(line, file)));
    plan.gauges().forEach(gauge -> plot(gauge.name(), next.next(), file -> sheets.of(gauge, file)));
  }

  private void plot(String name, ProbeFile file, IOFunction<ProbeFile, Sheet> sheet) {
    Path picture = picture(prefix, name);
    OutputFiles.writeOnFirst(comm, picture, () -> sheet.apply(file).write(picture));
  }
}
