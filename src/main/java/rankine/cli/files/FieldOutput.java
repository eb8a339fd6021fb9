package rankine.cli.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;
import rankine.cli.flags.Flags;
import rankine.cli.solve.Job;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.OutputTimes;
import rankine.hydro.Simulation;
import rankine.hydro.settings.Options;
import rankine.hydro.state.ShownField;
import rankine.io.Backups;
import rankine.io.OutputFiles;
import rankine.io.checkpoint.Checkpoint;
import rankine.io.checkpoint.Lineage;
import rankine.io.output.GlvisStream;
import rankine.io.output.MfemFiles;
import rankine.io.output.Output;
import rankine.io.output.ParaViewSeries;
import rankine.io.output.Snapshot;
import rankine.io.output.VisItCollection;
import rankine.io.output.picture.Pictures;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** Decides when the fields are written, and which frames of an earlier run or leg may stay. */
final class FieldOutput implements Output {
  /**
   * The checkpoint's section with two numbers for each {@link Series}: the last step before the
   * checkpoint's that has a frame, or -1, and that frame's checksum.
   */
  private static final String SECTION = "frames";

  private final Communicator comm;
  private final Path prefix;
  private final Notices notices;
  private final OutputTimes times;
  private final int every;
  private final Map<Series, Consumer<Snapshot>> writers = new EnumMap<>(Series.class);
  private final Optional<GlvisStream> stream;

  /** The series that have the present step. */
  private final Set<Series> written = EnumSet.noneOf(Series.class);

  /** On rank 0: the series that a restart extends. */
  private final Set<Series> extended = EnumSet.noneOf(Series.class);

  /** The numbers of {@link #SECTION}; empty after a checkpoint that had none, until the next. */
  private long[] marks = new long[2 * Series.values().length];

  private boolean resumed;
  private long writtenStep = -1;

  /** Collective. */
  FieldOutput(Job job, Path prefix, Supplier<Lineage> lineage, Communicator comm, Notices notices) {
    this.comm = comm;
    this.prefix = prefix;
    this.notices = notices;
    Options options = job.options();
    times = job.output().times();
    every = options.get(Flags.PRINT_EVERY);
    Arrays.fill(marks, -1);
    for (Series series : Series.chosen(options)) {
      writers.put(
          series,
          switch (series) {
            case PARAVIEW -> new ParaViewSeries(comm, prefix, lineage.get());
            case PRINT -> new MfemFiles(prefix);
            case VISIT -> new VisItCollection(prefix);
            case PNG -> new Pictures(comm, prefix, job.settings().problem(), job.output().slice());
          });
    }
    stream =
        options.get(Flags.GLVIS)
            ? Optional.of(
                new GlvisStream(
                    options.get(Flags.GLVIS_HOST), options.get(Flags.GLVIS_PORT), notices))
            : Optional.empty();
  }

  @Override
  public void resume(Simulation simulation, Path checkpoint, Lineage lineage) {
    resumed = true;
    byte[] bytes = Checkpoint.section(checkpoint, SECTION).orElse(new byte[0]);
    marks = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(marks);
    if (writers.get(Series.PARAVIEW) instanceof ParaViewSeries series) {
      series.resume(simulation, lineage);
    }
  }

  private NavigableMap<Long, List<Path>> frames(Series series, Simulation simulation)
      throws IOException {
    return series.frames(
        prefix, simulation.readout().registry().shown().stream().map(ShownField::name).toList());
  }

  /** A restart leaves each series as the unbroken run would have written it. */
  @Override
  public void survey(Simulation simulation, Backups backups) throws IOException {
    Clock clock = simulation.clock();
    for (Series series : writers.keySet()) {
      NavigableMap<Long, List<Path>> frames = frames(series, simulation);
      boolean own =
          resumed && (series == Series.PARAVIEW ? Files.exists(index()) : isOwn(series, frames));
      if (own && frames.lowerKey(clock.step()) != null) {
        extended.add(series);
      }
      if (series == Series.PARAVIEW) {
        surveyListed(frames, own, clock.step(), backups);
      } else {
        // The frame of this step stays only to be written again.
        boolean again = isDue(clock) || !extended.contains(series);
        displace(own ? frames.tailMap(clock.step(), !again) : frames, backups);
      }
    }
  }

  private Path index() {
    return OutputFiles.suffixed(prefix, ".pvd");
  }

  /** As a history does, ParaView's series just drops the step that was cut to end the last leg. */
  private void surveyListed(
      NavigableMap<Long, List<Path>> frames, boolean own, long step, Backups backups)
      throws IOException {
    if (!own) {
      backups.replaced(index());
      displace(frames, backups);
    } else if (frames.higherKey(step + 1) != null) {
      backups.cut(index());
      displace(frames.tailMap(step), backups);
    } else {
      frames.tailMap(step).values().forEach(frame -> frame.forEach(backups::dropped));
    }
  }

  private void displace(Map<Long, List<Path>> frames, Backups backups) throws IOException {
    for (List<Path> frame : frames.values()) {
      for (Path member : frame) {
        backups.displaced(OutputFiles.folder(prefix), member);
      }
    }
  }

  private boolean isOwn(Series series, NavigableMap<Long, List<Path>> frames) throws IOException {
    int at = series.slot;
    return at + 1 >= marks.length
        || (frames.containsKey(marks[at])
            && Series.checksum(frames.getOrDefault(marks[at], List.of())) == marks[at + 1]);
  }

  @Override
  public Map<String, byte[]> sections(Simulation simulation) {
    int known = marks.length;
    marks = Arrays.copyOf(marks, Math.max(known, 2 * Series.values().length));
    Arrays.fill(marks, known, marks.length, -1);
    for (Series series : comm.rank() == 0 ? writers.keySet() : Set.<Series>of()) {
      try {
        Map.Entry<Long, List<Path>> last =
            frames(series, simulation).lowerEntry(simulation.clock().step());
        marks[series.slot + 1] = last == null ? 0 : Series.checksum(last.getValue());
        marks[series.slot] = last == null ? -1 : last.getKey();
      } catch (IOException e) {
        // This must not cost the checkpoint. The older mark stands.
      }
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES * marks.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(marks);
    return Map.of(SECTION, bytes.array());
  }

  private boolean isDue(Clock clock) {
    return clock.step() == 0
        || (times.isEmpty() ? clock.step() % every == 0 : times.includes(clock.time()));
  }

  @Override
  public void begin(Simulation simulation) {
    Set<Series> due = EnumSet.noneOf(Series.class);
    writers.forEach(
        (series, writer) -> {
          // Opening a folder makes NFS look at it anew, and forget the steps that have moved away.
          if (comm.placement().hostCount() > 1
              && (series == Series.PARAVIEW || series == Series.VISIT)) {
            Path folder = series.folder(prefix);
            OutputFiles.write(comm, folder, () -> PathUtils.isEmptyDirectory(folder));
          }
          if (writer instanceof ParaViewSeries listed) {
            listed.cutAt(simulation.clock().step());
          }
          if (isDue(simulation.clock()) || comm.max(extended.contains(series) ? 1 : 0) == 0) {
            due.add(series);
          }
        });
    write(simulation, due);
  }

  @Override
  public void attempted(Simulation simulation, boolean accepted, boolean last) {
    if (last || isDue(simulation.clock())) {
      write(simulation, writers.keySet());
    }
  }

  /** The last good state before a collapse is the one that its user wants to see. */
  @Override
  public void stop(Simulation simulation) {
    try {
      if (simulation.hasCollapsed()) {
        write(simulation, writers.keySet());
      }
    } catch (RunFailedException e) {
      notices.warn(String.valueOf(e.getMessage()));
    }
  }

  private void write(Simulation simulation, Set<Series> wanted) {
    boolean isNew = simulation.clock().step() != writtenStep;
    if (isNew) {
      writtenStep = simulation.clock().step();
      written.clear();
    }
    if (written.containsAll(wanted) && !(isNew && stream.isPresent())) {
      return;
    }
    Snapshot snapshot = Snapshot.of(comm, simulation);
    for (Series series : wanted) {
      if (written.add(series)) {
        Objects.requireNonNull(writers.get(series)).accept(snapshot);
      }
    }
    stream.filter(_ -> isNew).ifPresent(glvis -> glvis.accept(snapshot));
  }

  @Override
  public void close() {
    stream.ifPresent(GlvisStream::close);
  }
}
