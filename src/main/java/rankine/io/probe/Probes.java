package rankine.io.probe;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.device.kernel.ZoneShape;
import rankine.hydro.Simulation;
import rankine.io.OutputFiles;
import rankine.io.cases.CaseOutput;
import rankine.io.cases.CaseOutput.Gauge;
import rankine.io.cases.CaseOutput.Lineout;
import rankine.io.output.Ownership;
import rankine.linalg.SmallMatrices;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** A run's lineouts and gauges. The methods are collective, unless they say otherwise. */
public final class Probes {
  /** The checkpoint's section for {@link #tallies}. */
  public static final String SECTION = "probes";

  /** The checkpoint's section for {@link #places}. */
  public static final String PLACES = "gauges";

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
  private final Columns columns;
  private final Readings readings;
  private final List<SamplePoint> spots;

  /** The lineouts' and then the gauges'. */
  private final List<ProbeFile> files;

  private Optional<Supplier<List<double[]>>> underWay = Optional.empty();

  /** Until this is done, the gauges' files may be taking rows on another thread. */
  private CompletableFuture<Void> printing = CompletableFuture.completedFuture(null);

  private long flushedAt = System.nanoTime();
  private int waiting;
  private volatile boolean hasFailed;
  private long lineoutStep = -1;

  /**
   * Finds the gauges in the mesh of t = 0, so it must precede the loading of a checkpoint. Touches
   * no file.
   */
  public Probes(Communicator comm, Simulation simulation, CaseOutput plan, Path prefix) {
    this.comm = comm;
    this.simulation = simulation;
    this.plan = plan;
    this.prefix = prefix;
    columns = Columns.of(simulation);
    readings = new Readings(comm, simulation, !plan.gauges().stream().allMatch(Gauge::moving));
    files = plan.names().stream().map(name -> new ProbeFile(table(prefix, name), columns)).toList();
    spots =
        plan.gauges().stream()
            .map(gauge -> new SamplePoint(gauge.position(), gauge.moving()))
            .toList();
    List<double[]> rows = gaugeRows();
    for (int k = 0; k < rows.size(); k++) {
      Gauge gauge = plan.gauges().get(k);
      if (gauge.moving() && !columns.isInside(rows.get(k))) {
        throw new BadInputException(
            Text.format(
                "%s: the moving gauge %s starts outside the mesh, at %s, so it has no material to follow. Move it inside.",
                gauge.where(), gauge.name(), SmallMatrices.text(gauge.position())));
      }
    }
    if (!moving().isEmpty()) {
      // A remap takes the nodes away from the material, so such gauges are sought anew after it.
      simulation
          .composition()
          .ifPresent(mixed -> mixed.surround(this::notePlaces, () -> readings.seek(moving())));
    }
  }

  private List<SamplePoint> moving() {
    return spots.stream().filter(spot -> spot.moving).toList();
  }

  private void notePlaces() {
    collect();
    List<SamplePoint> moving = moving();
    List<double[]> rows = readings.at(moving);
    for (int k = 0; k < rows.size(); k++) {
      if (columns.isInside(rows.get(k))) {
        System.arraycopy(
            rows.get(k), Columns.POSITION, moving.get(k).place, 0, columns.dimension());
      }
    }
  }

  /** Where the moving gauges are, which a checkpoint must say once the run has remapped. */
  public byte[] places() {
    notePlaces();
    ByteBuffer bytes =
        ByteBuffer.allocate(Double.BYTES * columns.dimension() * moving().size())
            .order(ByteOrder.LITTLE_ENDIAN);
    moving().forEach(spot -> Arrays.stream(spot.place).forEach(bytes::putDouble));
    return bytes.array();
  }

  /** Puts the moving gauges at a checkpoint's {@link #places}, after its state has been loaded. */
  public void moveTo(byte[] places) {
    ByteBuffer bytes = ByteBuffer.wrap(places).order(ByteOrder.LITTLE_ENDIAN);
    moving().forEach(spot -> Arrays.setAll(spot.place, _ -> bytes.getDouble()));
    readings.seek(moving());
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

  private List<double[]> gaugeRows() {
    return spots.isEmpty() ? List.of() : readings.at(spots);
  }

  private List<double[]> inside(List<double[]> rows) {
    return rows.stream().filter(columns::isInside).toList();
  }

  private List<double[]> rows(Lineout lineout) {
    List<double[]> rows = new ArrayList<>();
    for (int first = 0; first < lineout.points(); first += BATCH) {
      rows.addAll(
          inside(
              readings.at(
                  IntStream.range(first, Math.min(first + BATCH, lineout.points()))
                      .mapToObj(number -> new SamplePoint(lineout.point(number), false))
                      .toList())));
    }
    return rows;
  }

  /** Those of a file, given the gauges'. */
  private List<double[]> rows(int file, List<double[]> ofGauges) {
    int gauge = file - plan.lineouts().size();
    return gauge < 0 ? rows(plan.lineouts().get(file)) : inside(List.of(ofGauges.get(gauge)));
  }

  /**
   * Refuses a file that {@link #begin} would extend, unless it is the restarted run's own. No file
   * is changed.
   *
   * @param tallies from the checkpoint; empty if it has none
   */
  public void refuseForeign(byte[] tallies) {
    ByteBuffer bytes = ByteBuffer.wrap(tallies).order(ByteOrder.LITTLE_ENDIAN);
    List<double[]> ofGauges = gaugeRows();
    for (int k = 0; k < files.size(); k++) {
      ProbeFile file = files.get(k);
      Tally expected = bytes.remaining() < Tally.BYTES ? new Tally() : Tally.read(bytes);
      List<double[]> present = rows(k, ofGauges);
      Ownership.requireBy(
          comm, file.path, "-k another prefix", () -> file.check(now(), expected, present));
    }
  }

  private double now() {
    return simulation.clock().time();
  }

  /** Starts the files. A restarted run keeps the rows that lead up to its checkpoint. */
  public void begin(Notices notices) {
    List<double[]> ofGauges = gaugeRows();
    for (int k = 0; k < files.size(); k++) {
      ProbeFile file = files.get(k);
      List<double[]> present = rows(k, ofGauges);
      if (present.isEmpty() && now() == 0) {
        notices.warn(
            file.path + " has no row for t = 0, as its probe lies wholly outside the mesh then.");
      }
      boolean due = k >= plan.lineouts().size() || plan.times().includes(now());
      OutputFiles.writeOnFirst(
          comm,
          file.path,
          () -> {
            if (file.begin(now()) || due) {
              present.forEach(file::add);
              file.flush();
            }
          });
    }
    lineoutStep = simulation.clock().step();
  }

  /** After each attempt at a step. */
  public void attempted(boolean accepted, boolean last) {
    collect();
    if (simulation.clock().step() != lineoutStep && (last || plan.times().includes(now()))) {
      lineoutStep = simulation.clock().step();
      for (int k = 0; k < plan.lineouts().size(); k++) {
        ProbeFile file = files.get(k);
        List<double[]> rows = rows(plan.lineouts().get(k));
        OutputFiles.writeOnFirst(
            comm,
            file.path,
            () -> {
              rows.forEach(file::add);
              file.flush();
            });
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
  }

  /** Takes in the gauges' last reading. A run that stops early calls this before {@link #flush}. */
  public void collect() {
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

  /** Writes the rows that wait. Not collective, so it serves after any failure. */
  public void flush() throws IOException {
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
   * The same beside a GPU's next step. After a failure the rows wait on, and the next reports it.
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

  /**
   * What a checkpoint of this moment keeps for {@link #refuseForeign}; rank 0's counts. The rows
   * that wait are written first.
   */
  public byte[] tallies() {
    collect();
    printing.join();
    ByteBuffer bytes =
        ByteBuffer.allocate(Tally.BYTES * files.size()).order(ByteOrder.LITTLE_ENDIAN);
    for (ProbeFile file : files) {
      try {
        file.flush();
      } catch (IOException e) {
        // This must not cost the checkpoint. The rows wait on, and the next flush reports it.
      }
      file.before(now()).write(bytes);
    }
    return bytes.array();
  }

  /** Draws a picture of each probe's file. */
  public void plot() {
    ProbePlots plots = new ProbePlots(simulation.settings().problem().name(), columns);
    List<String> names = plan.names();
    for (int k = 0; k < files.size(); k++) {
      int number = k;
      int gauge = k - plan.lineouts().size();
      ProbeFile file = files.get(k);
      Path picture = picture(prefix, names.get(k));
      OutputFiles.writeOnFirst(
          comm,
          picture,
          () ->
              (gauge < 0
                      ? plots.of(plan.lineouts().get(number), file)
                      : plots.of(plan.gauges().get(gauge), file))
                  .write(picture));
    }
  }
}
