package rankine.cli.scale;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rankine.bench.scaling.Measurement;
import rankine.bench.scaling.SavedRuns;
import rankine.bench.scaling.Scaling;
import rankine.bench.scaling.Summary;
import rankine.cli.files.FileUses;
import rankine.cli.flags.Parser;
import rankine.cli.flags.TypedPath;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.OutputFiles;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** {@code rankine report FILES}: the table and the plot of runs that were saved. */
public final class ReportCommand {
  private static final Setting<String> OUT =
      Setting.text("--out", "FOLDER", "results/report", "Where the table, CSV, JSON and plot go.");
  private static final Setting<Boolean> STRONG =
      Setting.toggle(
          "--strong", "", false, "Join runs of the same size. Default: as the sizes suggest.");
  private static final Setting<Boolean> WEAK =
      Setting.toggle("--weak", "", false, "Join runs of the same size per rank.");

  private ReportCommand() {}

  public static void run(List<String> arguments, Communicator comm, Console console) {
    new Parser(
            "rankine report [flags] FILE...",
            "Tabulates and plots --json records and logs, Laghos's too, side by side.%n",
            List.of(OUT, STRONG, WEAK))
        .withOperands("0..*")
        .run(arguments, console, (options, files) -> report(options, files, comm, console));
  }

  private static void report(
      Options options, List<String> files, Communicator comm, Console console) {
    if (options.get(STRONG) && options.get(WEAK)) {
      throw new BadInputException("--strong and --weak exclude each other. Drop one of the two.");
    }
    List<Measurement> runs = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    Path folder = TypedPath.of(options, OUT).orElse(Path.of("."));
    FileUses uses = uses(folder);
    for (String file : files) {
      try {
        Path path = TypedPath.of(file, file);
        uses.reads("the input " + file, path);
        runs.addAll(SavedRuns.read(path));
      } catch (BadInputException e) {
        failures.add(String.valueOf(e.getMessage()));
      }
    }
    if (runs.isEmpty()) {
      throw new BadInputException(
          failures.isEmpty()
              ? "report needs files: records from --json, or logs."
              : failures.getFirst());
    }
    Summary summary =
        new Summary(
            options.get(STRONG)
                ? Scaling.STRONG
                : options.get(WEAK) ? Scaling.WEAK : Scaling.of(runs),
            runs,
            failures);
    uses.refuseClashes(comm);
    summary.write(create(folder));
    show(
        summary,
        folder,
        console,
        "file",
        " gave no result; see the FAILED lines. The others are in the table.");
  }

  /** The files of a {@link Summary}. */
  static FileUses uses(Path folder) {
    return new FileUses()
        .writes(OUT.name(), folder, "(results|time|efficiency)\\.(md|csv|json|svg)");
  }

  /** Prints the table, and fails with that complaint if the summary has failures. */
  static void show(Summary summary, Path folder, Console console, String noun, String complaint) {
    console.say("\n" + summary.table());
    console.say("Wrote results.md, results.csv, results.json and results.svg in " + folder);
    console.say("See also efficiency.svg, and time.md, time.csv and time.svg, there.");
    if (!summary.failures().isEmpty()) {
      throw new RunFailedException(Text.count(summary.failures().size(), noun) + complaint);
    }
  }

  static Path create(Path folder) {
    try {
      OutputFiles.createFolder(folder);
      return folder;
    } catch (IOException e) {
      throw new BadInputException(
          "cannot make the folder " + folder + " (" + e + "). Give another --out.", e);
    }
  }
}
