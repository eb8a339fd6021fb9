package rankine.cli.study;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rankine.cli.files.FileUses;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Parser;
import rankine.cli.flags.TypedPath;
import rankine.cli.machine.Hardware;
import rankine.cli.print.Console;
import rankine.cli.print.RunRecord;
import rankine.comm.Communicator;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.SharedFiles;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;

/**
 * A command that times one operation of the shared core: spmv, dslash or gemm.
 *
 * @param usage what follows the command's name in the help
 * @param ownFlags those beside the flags of the hardware and --json, which every study has
 * @param spellings the flags of another program's driver
 */
record Study(
    String name, String usage, String description, List<Setting<?>> ownFlags, Spellings spellings) {
  static final int MOST_RUNS = 1_000_000;
  static final Setting<Integer> WARMUP =
      Setting.integer("--warmup", 10, 0, MOST_RUNS, "Runs before the timing.");
  static final Setting<Boolean> CHECK =
      Setting.toggle(
          "--check", "", false, "Compare with an independent result; exit with 1 if it differs.");

  static final Setting<String> MATRIX =
      Setting.text(
          "--matrix",
          "FILE",
          "",
          "A Matrix Market file, plain, compressed or in an archive, in place of a stencil.");

  private static final List<Setting<?>> COMMON_FLAGS =
      List.of(Flags.DEVICE, Flags.GPU, Flags.TRANSPORT, Flags.THREADS, Flags.JSON, Flags.OVERWRITE);

  /**
   * Flags that stand for a study's own, what turns them into those, and the other program's flags
   * that it lacks.
   */
  record Spellings(
      List<Setting<?>> flags, UnaryOperator<Options> meaning, List<Parser.Unsupported> lacking) {

    static final Spellings NONE = new Spellings(List.of(), options -> options, List.of());

    /** Sets a flag, unless it has been given too. */
    static Options set(Options options, Setting<?> spelling, Setting<?> own, Object value) {
      if (options.has(own) && !own.parse(value.toString()).equals(options.get(own))) {
        throw new BadInputException(
            "%s sets %s, which has another value already. Give only one.",
            spelling.name(), own.name());
      }
      return options.with(own, value);
    }
  }

  /**
   * Runs the command. {@code check} refuses bad options before any hardware is opened, and returns
   * the collective work.
   */
  void run(
      List<String> arguments,
      Communicator comm,
      Console console,
      Function<Options, Consumer<StudyReport>> check) {
    List<Setting<?>> flags = Stream.concat(ownFlags.stream(), COMMON_FLAGS.stream()).toList();
    List<Setting<?>> accepted = Stream.concat(flags.stream(), spellings.flags().stream()).toList();
    new Parser("rankine " + name + " " + usage, description + "%n", accepted)
        .lacking(spellings.lacking())
        .run(
            arguments,
            console,
            (given, _) -> {
              Options options = spellings.meaning().apply(given);
              TypedPath.of(options, MATRIX)
                  .ifPresent(
                      file -> SharedFiles.requireSame(comm, MATRIX.name(), file, Long.MAX_VALUE));
              Consumer<StudyReport> work = check.apply(options);
              new FileUses().reads(options, MATRIX).records(options).refuseClashes(comm);
              RunRecord record = new RunRecord(List.of(name), arguments, options, comm, console);
              record.putOptions(flags, options);
              record.around(() -> measure(work, options, record, comm, console));
            });
  }

  private static void measure(
      Consumer<StudyReport> work,
      Options options,
      RunRecord record,
      Communicator comm,
      Console console) {
    Flags.noteDevice(options, console);
    Hardware hardware = open(options, comm, console);
    record.put("hardware", hardware::facts);
    StudyReport report = new StudyReport(hardware.machine(), record, console, new ArrayList<>());
    work.accept(report);
    hardware.endTiming(console);
    // Again, as the times of communication are known only now.
    record.put("hardware", hardware::facts);
    // Not after a failure: closing NCCL would wait for ranks that may never come.
    hardware.close();
    if (!report.failures().isEmpty()) {
      throw new RunFailedException(report.failures().getFirst());
    }
  }

  /** A plan for other ranks needs no GPU here, and does not wait for the Vector API to load. */
  private static Hardware open(Options options, Communicator comm, Console console) {
    if (options.get(Flags.RANKS) == 0) {
      return new Hardware(options, comm, console);
    }
    return new Hardware(
        new Options(Map.of(Flags.LANES, "1", Flags.THREADS, "1")), comm, console.muted());
  }
}
