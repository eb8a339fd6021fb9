package rankine.cli.study;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import rankine.cli.flags.Flag;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Options;
import rankine.cli.flags.Parser;
import rankine.cli.machine.Hardware;
import rankine.cli.print.Console;
import rankine.cli.print.JsonRecord;
import rankine.comm.Communicator;
import rankine.linalg.Machine;

/**
 * A command that times one operation of the shared core: spmv, dslash or gemm.
 *
 * @param usage what follows the command's name in the help
 * @param ownFlags those beside the flags of the hardware and --json, which every study has
 */
record Study(String name, String usage, String description, List<Flag<?>> ownFlags) {
  static final int MOST_RUNS = 1_000_000;
  static final Flag<Integer> WARMUP =
      Flag.integer("--warmup", 10, 0, MOST_RUNS, "Runs before the timing.");
  static final Flag<Boolean> CHECK =
      Flag.toggle(
          "--check", "", false, "Compare with an independent result; exit with 1 if it differs.");

  private static final List<Flag<?>> COMMON_FLAGS =
      List.of(Flags.DEVICE, Flags.GPU, Flags.TRANSPORT, Flags.THREADS, Flags.JSON);

  /** The work that a checked command line asks for. Collective. */
  @FunctionalInterface
  interface Work {
    void run(Machine machine, StudyReport report);
  }

  /** Runs the command; {@code check} refuses bad options before any hardware is opened. */
  void run(
      List<String> arguments, Communicator comm, Console console, Function<Options, Work> check) {
    List<Flag<?>> flags = Stream.concat(ownFlags.stream(), COMMON_FLAGS.stream()).toList();
    Parser parser = new Parser("rankine " + name + " " + usage, description + "%n", flags);
    Options options = parser.parse(arguments);
    if (options.get(Parser.HELP)) {
      console.say(parser.help());
      return;
    }
    Work work = check.apply(options);
    Optional<Path> file = JsonRecord.destination(options, comm);
    Hardware hardware = open(options, comm, console);
    StudyReport report =
        new StudyReport(JsonRecord.begin("rankine " + name, flags, options, hardware), console);
    work.run(hardware.machine(), report);
    // Again, as the share of communication is known only now.
    report.put("hardware", hardware.facts());
    // Not after a failure: closing NCCL would wait for ranks that may never come.
    hardware.close();
    report.finish(file);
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
