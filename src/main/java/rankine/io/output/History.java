package rankine.io.output;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.Simulation;
import rankine.io.Backups;
import rankine.io.OutputFiles;
import rankine.io.checkpoint.Lineage;
import rankine.io.format.CsvTable;
import rankine.linalg.SmallMatrices;
import rankine.support.Text;

/** A CSV file with a row for each accepted step. */
public final class History implements Output {
  private static final List<String> HEADER =
      Text.words("step t dt kinetic_energy internal_energy total_energy cg_iterations");
  private static final int STEP = 0;
  private static final int TIME = 1;
  private static final int DT = 2;
  private static final int INTERNAL = 4;
  private static final int TOTAL = 5;
  private static final int ITERATIONS = 6;

  private final Communicator comm;
  private final Path file;
  private final int materials;
  private CsvTable table;

  private long iterationsBefore;
  private boolean resumed;

  /** On rank 0: whether a restart found the row of its step, and the last step that it found. */
  private boolean hasFirstRow;

  private double lastStep;

  public History(Simulation simulation, Path file) {
    comm = simulation.machine().comm();
    this.file = file;
    materials = simulation.readout().materialNumbers().all().size();
    table = table(materials > 1 ? materials : 0);
  }

  /** With the volumes of so many materials. */
  private CsvTable table(int volumes) {
    Stream<String> more = IntStream.rangeClosed(1, volumes).mapToObj(number -> "volume_" + number);
    return new CsvTable(
        file, Stream.concat(HEADER.stream(), more).toList(), Set.of(STEP, ITERATIONS));
  }

  @Override
  public void resume(Simulation simulation, Path checkpoint, Lineage lineage) {
    resumed = true;
    double[] now = row(simulation);
    Ownership.require(comm, file, "--history another file", () -> check(now, lineage));
  }

  private void check(double[] now, Lineage lineage) throws IOException {
    // A file without the materials' volumes goes on without them.
    table = table(0).hasItsHeader() ? table(0) : table;
    List<double[]> rows = new ArrayList<>();
    table.read(rows::add);
    long step = (long) now[STEP];
    for (double[] row : rows) {
      if (!lineage.admits((long) row[STEP], row[TIME], row == rows.getLast())) {
        throw Ownership.otherTime((long) row[STEP], row[TIME]);
      }
      lastStep = row[STEP];
    }
    Optional<double[]> same = rows.stream().filter(row -> row[STEP] == step).findFirst();
    if (same.isPresent() && !haveOneEnergy(same.get(), now)) {
      throw new IOException("another run wrote it, with other energies at step " + step);
    }
    if (same.isEmpty() && !rows.isEmpty() && !leadsTo(rows, now, lineage)) {
      throw new IOException("it lacks step " + step + ", so it may be another run's");
    }
    hasFirstRow = same.isPresent();
  }

  private static boolean haveOneEnergy(double[] one, double[] other) {
    double size = Math.abs(one[INTERNAL]) + Math.abs(one[TOTAL]);
    return Lineage.agree(one[INTERNAL], other[INTERNAL], size)
        && Lineage.agree(one[TOTAL], other[TOTAL], size);
  }

  /** Whether a history that stops early shares the time of a step after the first with this run. */
  private static boolean leadsTo(List<double[]> rows, double[] now, Lineage lineage) {
    double[] last = rows.getLast();
    return rows.stream()
            .filter(row -> row[STEP] > 0 && lineage.knows((long) row[STEP]))
            .anyMatch(row -> lineage.admits((long) row[STEP], row[TIME], false))
        || (last[STEP] + 1 == now[STEP]
            && Lineage.agree(last[TIME] + last[DT], now[TIME], now[TIME]));
  }

  @Override
  public void survey(Simulation simulation, Backups backups) throws IOException {
    if (!resumed) {
      backups.replaced(file);
    } else if (lastStep > simulation.clock().step() + 1) {
      backups.cut(file);
    }
  }

  @Override
  public void begin(Simulation simulation) {
    double[] first = row(simulation);
    Optional<Predicate<double[]>> kept =
        resumed ? Optional.of(row -> row[STEP] <= first[STEP]) : Optional.empty();
    OutputFiles.writeOnFirst(comm, file, () -> table.begin(kept));
    OutputFiles.writeOnFirst(comm, file, hasFirstRow ? () -> {} : () -> append(first));
  }

  @Override
  public void attempted(Simulation simulation, boolean accepted, boolean last) {
    if (accepted) {
      double[] row = row(simulation);
      OutputFiles.writeOnFirst(comm, file, () -> append(row));
    }
  }

  private void append(double[] row) throws IOException {
    table.add(Arrays.copyOf(row, table.columns()));
    table.flush();
  }

  private double[] row(Simulation simulation) {

    long iterations = simulation.velocityIterations() - iterationsBefore;
    iterationsBefore += iterations;
    Clock clock = simulation.clock();
    double total = simulation.totalEnergy();
    double internal = simulation.internalEnergy();
    double[] row = {
      (double) clock.step(),
      clock.time(),
      clock.dt(),
      total - internal,
      internal,
      total,
      (double) iterations
    };
    return materials > 1
        ? SmallMatrices.flat(new double[][] {row, simulation.readout().materialVolumes()})
        : row;
  }
}
