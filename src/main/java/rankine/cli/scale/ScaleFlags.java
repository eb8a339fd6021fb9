package rankine.cli.scale;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import rankine.bench.scaling.BatchJob;
import rankine.bench.scaling.Scheduler;
import rankine.bench.scaling.ShellWords;
import rankine.cli.flags.Flags;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.support.BadInputException;

/** The flags of {@code rankine scale}. */
final class ScaleFlags {
  static final Setting<List<Long>> RANKS =
      list("--ranks", "1,2,4,8", 1_000_000, "The counts of ranks.");
  static final Setting<Boolean> STRONG =
      Setting.toggle(
          "--strong", "--weak", true, "Keep the whole size fixed; with --weak, each rank's.");
  static final Setting<List<Long>> SIZES =
      list(
          "--sizes",
          "",
          1_000_000_000_000L,
          "Zones (4096), rows (1000000), or the side of the lattice (16) or of the matrices (2000).");
  static final Setting<List<Long>> ORDERS =
      list(
          "--orders",
          "",
          Settings.MAX_DEGREE,
          "The solver's values of -ok, each with -ot one below.");
  static final Setting<Integer> REPEATS =
      Setting.integer("--repeats", 3, 1, 1000, "Runs of each case; the table shows the median.");
  static final Setting<Integer> THREADS =
      Setting.integer("--threads", 1, 1, 4096, "Threads on each rank.");
  static final Setting<String> OUT =
      Setting.text(
          "--out", "FOLDER", "", "Where the files go. Default: results/WORKLOAD-strong or -weak.");
  static final Setting<String> LAUNCHER =
      Setting.text(
          "--launcher",
          "'WORDS'",
          "",
          "Starts the ranks, given -n N and the command. Default: mpirun, or in a job script srun or flux run.");
  static final Setting<Integer> TIMEOUT =
      Setting.integer(
          "--timeout",
          600,
          1,
          10_000_000,
          "Seconds that one run may take; a job asks for those of all its repeats.");
  static final Setting<String> SCHEDULER =
      Setting.choice(
          "--scheduler",
          "none slurm lsf flux",
          "slurm, lsf or flux: write job scripts, and run nothing.");
  static final Setting<Integer> PER_NODE =
      Setting.integer(
          "--ranks-per-node", 0, 0, 100_000, "For job scripts; with -d cuda, the GPUs of a node.");
  static final Setting<String> ACCOUNT = name("--account", "The jobs' account, project or bank.");
  static final Setting<String> QUEUE = name("--queue", "The jobs' partition or queue.");

  static final List<Setting<?>> ALL =
      List.of(
          RANKS,
          STRONG,
          SIZES,
          ORDERS,
          REPEATS,
          Flags.DEVICE,
          THREADS,
          OUT,
          LAUNCHER,
          TIMEOUT,
          SCHEDULER,
          PER_NODE,
          ACCOUNT,
          QUEUE);

  private ScaleFlags() {}

  private static Setting<List<Long>> list(String name, String fallback, long most, String help) {
    return Setting.of(
        name,
        "N,N,...",
        fallback,
        text -> {
          try {
            return text.isEmpty() && fallback.isEmpty()
                ? List.of()
                : Arrays.stream(text.split(",", -1))
                    .map(word -> Setting.wholeNumber(word, 1, most))
                    .distinct()
                    .toList();
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                "whole numbers from 1 to " + most + ", with commas between", e);
          }
        },
        help);
  }

  private static Setting<String> name(String name, String help) {
    Predicate<String> plain = text -> text.isEmpty() || ShellWords.isPlain(text);
    return Setting.of(
        name, "NAME", "", Setting.only(plain, "letters, digits and _.,:=@/+- only"), help);
  }

  /** The job scripts that the flags ask for, if they ask for any. */
  static Optional<BatchJob> jobs(Options options) {
    if (options.get(SCHEDULER).equals("none")) {
      String idle = "is for job scripts. Add --scheduler slurm, lsf or flux, or drop it.";
      Flags.refuse(options, List.of(PER_NODE, ACCOUNT, QUEUE), idle);
      return Optional.empty();
    }
    if (options.get(PER_NODE) == 0) {
      throw new BadInputException(
          "a job script needs the size of a node. Give --ranks-per-node: its GPUs, or its cores over --threads.");
    }
    return Optional.of(
        new BatchJob(
            Scheduler.valueOf(options.get(SCHEDULER).toUpperCase(Locale.ROOT)),
            options.get(PER_NODE),
            options.get(THREADS),
            Flags.usesGpu(options),
            (int) Math.ceilDiv((long) options.get(TIMEOUT) * options.get(REPEATS), 60),
            options.get(ACCOUNT),
            options.get(QUEUE)));
  }
}
