package rankine.cli.verify;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Installation;
import rankine.cli.flags.Parser;
import rankine.cli.machine.Hardware;
import rankine.cli.print.Console;
import rankine.cli.solve.Job;
import rankine.cli.solve.Result;
import rankine.cli.solve.SolveCommand;
import rankine.cli.solve.SolverRun;
import rankine.comm.Communicator;
import rankine.hydro.Observer;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.physics.Problems;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * {@code rankine verify TABLE}: runs Laghos's reference results or cases with exact answers, and
 * says which it meets.
 */
public final class VerifyCommand {
  private static final Setting<Pattern> ONLY =
      Setting.of(
          "--only",
          "REGEX",
          ".*",
          VerifyCommand::pattern,
          "Run the rows whose whole name matches.");
  private static final Setting<Boolean> CARTESIAN =
      Setting.toggle(
          "--cartesian",
          "",
          false,
          "Split each mesh into slabs, as near cubic as the ranks allow.");
  private static final Setting<Integer> MOVE =
      Setting.integer(
          "--move-levels", 0, 0, 60, "Move up to N of each row's refinements from -rs to -rp.");

  private final Options options;
  private final Communicator comm;
  private final Console console;
  private final Parser rowParser = SolveCommand.parser();

  /** Whether each row so far has passed. */
  private final List<Boolean> results = new ArrayList<>();

  private VerifyCommand(Options options, Communicator comm, Console console) {
    this.options = options;
    this.comm = comm;
    this.console = console;
  }

  private static Pattern pattern(String text) {
    try {
      return Pattern.compile(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("a regular expression", e);
    }
  }

  public static void run(List<String> arguments, Communicator comm, Console console) {
    List<Setting<?>> flags = new ArrayList<>(List.of(ONLY, CARTESIAN, MOVE));
    flags.addAll(Flags.named("-d -dev --transport -pa --solver --amg --threads --simd-lanes"));
    new Parser(
            "rankine verify checks|published|solver|accuracy [flags]",
            "Compares with Laghos's built-in checks, its published runs, or runs over many settings; or, for accuracy, runs cases against their exact answers.%nWithout -pa or -fa, the checks run under both, and other rows as their table says.%n",
            flags)
        .withOperands("0")
        .run(
            arguments,
            console,
            (options, words) ->
                new VerifyCommand(options, comm, console).verify(String.join(" ", words)));
  }

  private void verify(String table) {
    if (!table.matches("checks|published|solver|accuracy")) {
      throw new BadInputException(
          "verify needs a table first: checks, published, solver or accuracy.");
    }
    Flags.noteDevice(options, console);
    Hardware hardware = new Hardware(options, comm, console);
    if (table.equals("checks")) {
      for (int dimension = 2; dimension <= 3; dimension++) {
        for (int problem = 0; problem < Problems.COUNT; problem++) {
          for (String assembly : assemblies()) {
            check(hardware, dimension, problem, assembly);
          }
        }
      }
    } else if (table.equals("accuracy")) {
      Map<String, Consumer<Trial>> rows = new LinkedHashMap<>();
      SmoothRows.addTo(rows);
      ShockRows.addTo(rows);
      MixtureRows.addTo(rows);
      OpenRows.addTo(rows);
      SolidRows.addTo(rows);
      ExplosiveRows.addTo(rows);
      rows.forEach((name, row) -> measure(hardware, name, row));
    } else {
      Baseline.table(table).forEach(row -> compare(hardware, row));
    }
    hardware.close();
    int failed = Collections.frequency(results, false);
    if (results.isEmpty()) {
      throw new BadInputException(
          "--only matches no row of " + table + ". Run without it to see the names.");
    }
    console.say("%d passed, %d failed", results.size() - failed, failed);
    if (failed > 0) {
      throw new RunFailedException(
          Text.count(failed, "row")
              + (table.equals("accuracy") ? " missed a demand" : " did not match Laghos")
              + "; see the KO lines.");
    }
  }

  /** Both, unless a flag names one or the solver exists under only one. */
  private List<String> assemblies() {
    if (options.has(Settings.PARTIAL_ASSEMBLY)) {
      return List.of(options.get(Settings.PARTIAL_ASSEMBLY) ? "-pa" : "-fa");
    }
    return switch (options.get(Settings.SOLVER)) {
      case "fast" -> List.of("-pa");
      case "hypre" -> List.of("-fa");
      default -> List.of("-pa", "-fa");
    };
  }

  private void check(Hardware hardware, int dimension, int problem, String assembly) {
    String mesh = dimension == 2 ? "square01_quad" : "cube01_hex";
    row(
        "p" + problem + "-" + dimension + "d" + assembly,
        Text.words(
            "-p " + problem + " -m data/" + mesh + ".mesh " + BuiltInCheck.FLAGS + " " + assembly),
        job -> {
          BuiltInCheck check = new BuiltInCheck(job);
          new SolverRun(job, hardware, console.muted()).run(check, System.nanoTime());
          return new Verdict(check.differences(), check.worst());
        });
  }

  private void compare(Hardware hardware, Baseline row) {
    row(
        row.name(),
        row.arguments(),
        job -> {
          Result result =
              new SolverRun(job, hardware, console.muted()).run(Observer.NONE, System.nanoTime());
          return new Verdict(
              row.differences(result), Math.abs(result.energyNorm() / row.energyNorm() - 1));
        });
  }

  private void measure(Hardware hardware, String name, Consumer<Trial> row) {
    if (!options.get(ONLY).matcher(name).matches()) {
      return;
    }
    Trial trial = new Trial(line -> Outcome.of(job(line), hardware.machine()));
    row.accept(trial);
    for (Trial.Figure figure : trial.figures()) {
      console.say("%s: %s: %s", figure.isMet() ? "OK" : "KO", name, figure.text());
    }
    results.add(trial.figures().stream().allMatch(Trial.Figure::isMet));
  }

  private record Verdict(List<String> differences, double error) {}

  private void row(String name, List<String> arguments, Function<Job, Verdict> run) {
    if (!options.get(ONLY).matcher(name).matches()) {
      return;
    }
    Job job = job(arguments);
    Verdict verdict = run.apply(job);
    // The names of the checks say their assembly already.
    boolean marked = job.settings().fullAssembly() && !name.endsWith("-fa");
    String device = Flags.usesGpu(options) ? ", cuda, " : ", cpu, ";
    String label =
        name + device + Text.count(comm.size(), "rank") + (marked ? ", full assembly" : "");
    results.add(verdict.differences().isEmpty());
    if (results.getLast()) {
      console.say("OK: %s, |e| within %.1e", label, verdict.error());
    } else {

      console.say("KO: " + label + ": " + String.join("; ", verdict.differences()));
    }
  }

  private Job job(List<String> arguments) {
    Options row = CaseOptions.expand(rowParser.parse(arguments).overriddenBy(options));
    if (row.has(Flags.MESH)) {
      row = row.with(Flags.MESH, Installation.home().resolve(row.get(Flags.MESH)));
    }
    // Under -epm the mesh grows with the ranks, and the tables hold the results of one rank.
    boolean perRank = row.has(Flags.ZONES_PER_RANK);
    Job job = Job.of(row, perRank ? 1 : comm.size(), console);
    MeshPlan mesh =
        perRank
            ? new MeshPlan(job.mesh().base(), job.mesh().levels(), 0, new Partitioning.Graph())
            : job.mesh();
    int moved = Math.min(options.get(MOVE), mesh.serialLevels());
    Partitioning split =
        options.get(CARTESIAN)
            ? new Partitioning.Cartesian(MeshPlan.rankGrid(comm.size(), mesh.dimension()))
            : mesh.partitioning();
    return job.on(
        new MeshPlan(
            mesh.base(), mesh.serialLevels() - moved, mesh.parallelLevels() + moved, split),
        comm.size());
  }
}
