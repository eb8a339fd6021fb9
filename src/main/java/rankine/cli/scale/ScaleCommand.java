package rankine.cli.scale;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.bench.scaling.BatchJob;
import rankine.bench.scaling.Measurement;
import rankine.bench.scaling.Mpirun;
import rankine.bench.scaling.Scaling;
import rankine.bench.scaling.ShellWords;
import rankine.bench.scaling.StudyHosts;
import rankine.bench.scaling.Summary;
import rankine.bench.scaling.Trial;
import rankine.cli.files.FileUses;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Installation;
import rankine.cli.flags.Parser;
import rankine.cli.flags.TypedPath;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.hydro.settings.Options;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** {@code rankine scale WORKLOAD}: launches the runs of a scaling study, or writes their jobs. */
public final class ScaleCommand {
  /** Flags of a run that the study sets, or that would leave it nothing to time. */
  private static final List<String> RESERVED =
      Text.words("-d --device --threads --json --dry-run --ranks --strong --weak -h --help");

  private final Workload workload;
  private final Options options;
  private final Console console;
  private final Scaling scaling;
  private final Path folder;

  private ScaleCommand(Workload workload, Options options, Console console) {
    this.workload = workload;
    this.options = options;
    this.console = console;
    scaling = options.get(ScaleFlags.STRONG) ? Scaling.STRONG : Scaling.WEAK;
    folder =
        TypedPath.of(options, ScaleFlags.OUT)
            .orElse(Path.of("results", workload.word() + "-" + scaling.word()));
  }

  /** Runs the study. {@code tools} runs a command line of any tool, with its output muted. */
  public static void run(
      List<String> arguments, Communicator comm, Console console, Consumer<List<String>> tools) {
    int end = arguments.contains("--") ? arguments.indexOf("--") : arguments.size();
    List<String> given = arguments.subList(Math.min(end + 1, arguments.size()), arguments.size());
    new Parser(
            "rankine scale solver|spmv|dslash|gemm [flags] [-- flags of each run]",
            "Runs a strong or weak scaling study, and writes its table, CSV, JSON and plot.%n",
            ScaleFlags.ALL)
        .withOperands("0")
        .run(
            arguments.subList(0, end),
            console,
            (options, words) ->
                new ScaleCommand(Workload.named(String.join(" ", words)), options, console)
                    .study(given, comm, tools));
  }

  private void study(List<String> given, Communicator comm, Consumer<List<String>> tools) {
    if (comm.size() > 1) {
      throw new BadInputException(
          "scale starts the ranks itself. Run it without mpirun, and give --ranks.");
    }
    List<Trial> trials = trials(given, tools);
    uses(trials, given).refuseClashes(comm);
    ScaleFlags.jobs(options).ifPresentOrElse(jobs -> write(jobs, trials), () -> launch(trials));
  }

  private List<Trial> trials(List<String> given, Consumer<List<String>> parser) {
    Optional<String> reserved = Workload.among(given, RESERVED);
    if (reserved.isPresent()) {
      throw new BadInputException(
          reserved.get()
              + " cannot be a flag of each run. Drop it, or put it before -- if scale --help lists it.");
    }
    List<Long> orders = options.get(ScaleFlags.ORDERS);
    if (!orders.isEmpty()
        && (workload != Workload.SOLVER
            || Workload.among(given, Text.words("-ok --order-kinematic -ot --order-thermo"))
                .isPresent())) {
      throw new BadInputException(
          "--orders sets the solver's -ok and -ot. Use it with the solver, and without those two.");
    }
    List<Trial> trials = new ArrayList<>();
    for (OptionalLong order : each(orders)) {
      for (OptionalLong size : each(options.get(ScaleFlags.SIZES))) {
        for (long ranks : options.get(ScaleFlags.RANKS)) {
          List<String> arguments =
              new ArrayList<>(workload.arguments(given, scaling, size, (int) ranks));
          order.ifPresent(
              degree -> arguments.addAll(Text.words("-ok " + degree + " -ot " + (degree - 1))));
          arguments.addAll(
              List.of(
                  "-d", options.get(Flags.DEVICE), "--threads", options.text(ScaleFlags.THREADS)));
          // --help parses the flags and runs nothing, so a mistake shows before any job starts.
          parser.accept(Stream.concat(arguments.stream(), Stream.of("--help")).toList());
          arguments.addFirst(Installation.launcher().toString());
          trials.add(
              new Trial(
                  workload.word() + part("-order", order) + part("-size", size) + "-ranks" + ranks,
                  (int) ranks,
                  arguments));
        }
      }
    }
    return trials;
  }

  /** Any word of a run's flags may name one of its files. */
  private FileUses uses(List<Trial> trials, List<String> given) {
    String names = trials.stream().map(Trial::name).collect(Collectors.joining("|", "(", ")"));
    FileUses uses =
        ReportCommand.uses(folder)
            .writes(ScaleFlags.OUT.name(), folder, names + "\\.(sbatch|lsf|flux)")
            .writes(ScaleFlags.OUT.name(), folder.resolve("runs"), names + "-\\d+\\.(log|json)");
    given.forEach(
        word ->
            uses.reads(
                "each run's " + word, TypedPath.of(word, word.replaceFirst("^-[-\\w]+=", ""))));
    return uses;
  }

  private static List<OptionalLong> each(List<Long> values) {
    return values.isEmpty()
        ? List.of(OptionalLong.empty())
        : values.stream().map(OptionalLong::of).toList();
  }

  private static String part(String name, OptionalLong value) {
    return value.isPresent() ? name + value.getAsLong() : "";
  }

  private Optional<List<String>> launcher() {
    return Optional.of(Text.words(options.get(ScaleFlags.LAUNCHER)))
        .filter(words -> !words.isEmpty());
  }

  private void launch(List<Trial> trials) {
    Path runFolder = ReportCommand.create(folder.resolve("runs"));
    List<String> start = launcher().orElse(List.of("mpirun"));
    Mpirun mpirun = Mpirun.isNamedBy(start) ? Mpirun.ask(start.getFirst()) : new Mpirun("");
    int threads = options.get(ScaleFlags.THREADS);
    // The largest run decides for all, so that the binding is the same throughout.
    StudyHosts hosts =
        launcher().isPresent()
            ? new StudyHosts(true, Optional.empty())
            : mpirun.hostsFor(
                (long) threads * trials.stream().mapToInt(Trial::ranks).max().orElse(1), console);
    hosts
        .crowded()
        .ifPresent(
            cores ->
                console.warn(
                    "some runs have more threads than %s, and will not scale. No run is bound to cores.",
                    cores));
    List<String> launcher =
        mpirun.forwarding(
            launcher().orElse(mpirun.placing(threads, hosts.crowded().isEmpty())),
            System.getenv().keySet());
    List<Measurement> runs = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    Summary summary = new Summary(scaling, runs, failures);
    // Whole sweeps are repeated, so that a slow spell of the machine does not fall on one case.
    for (int repeat = 1; repeat <= options.get(ScaleFlags.REPEATS); repeat++) {
      for (Trial trial : trials) {
        String name = trial.name() + ", run " + repeat;
        console.say("Running " + name);
        try {
          runs.add(
              trial.run(
                  // One rank needs no MPI, unless that must take it to a compute host.
                  trial.ranks() == 1 && !hosts.isRemote() ? List.of() : launcher,
                  runFolder,
                  repeat,
                  Duration.ofSeconds(options.get(ScaleFlags.TIMEOUT))));
        } catch (RunFailedException e) {
          failures.add(name + ": " + e.getMessage());
          console.say("  failed: " + e.getMessage());
        }
        summary.write(folder);
      }
    }
    ReportCommand.show(
        summary,
        folder,
        console,
        "run",
        " failed; see the FAILED lines. The other results are kept.");
  }

  private void write(BatchJob jobs, List<Trial> trials) {
    Path directory = TypedPath.workingFolder();
    Path runFolder = ReportCommand.create(folder.resolve("runs"));
    console.say("Submit:");
    for (Trial trial : trials) {
      Path script = folder.resolve(jobs.scheduler().script(trial));
      try {
        Files.writeString(
            script,
            jobs.text(
                trial,
                launcher(),
                directory,
                directory.resolve(runFolder),
                options.get(ScaleFlags.REPEATS)));
      } catch (IOException e) {
        throw new RunFailedException(
            "could not write " + script + " (" + e + "). Give another --out.", e);
      }
      console.say("  " + jobs.scheduler().submission(script.toString()));
    }
    console.say(
        "Then:%n  rankine report --%s --out %s %s/*.json",
        scaling.word(),
        ShellWords.quote(folder.toString()),
        ShellWords.quote(runFolder.toString()));
  }
}
