package rankine.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import rankine.cli.flags.Installation;
import rankine.cli.flags.Parser;
import rankine.cli.machine.DoctorCommand;
import rankine.cli.mesh.MeshCommand;
import rankine.cli.print.Console;
import rankine.cli.scale.ReportCommand;
import rankine.cli.scale.ScaleCommand;
import rankine.cli.solve.ConvergeCommand;
import rankine.cli.solve.SolveCommand;
import rankine.cli.study.DslashCommand;
import rankine.cli.study.GemmCommand;
import rankine.cli.study.SpmvCommand;
import rankine.cli.verify.VerifyCommand;
import rankine.comm.Communicator;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * A tool beside the solver: {@code rankine NAME [flags]}.
 *
 * @param summary its line in the help
 */
public record Subcommand(String name, String summary, Action action) {
  /** What the tool does, on every rank. */
  @FunctionalInterface
  interface Action {
    void run(List<String> arguments, Communicator comm, Console console);
  }

  static List<Subcommand> all() {
    return List.of(
        new Subcommand(
            "verify", "Compare with Laghos's results, or with exact answers.", VerifyCommand::run),
        new Subcommand(
            "converge",
            "Give a case's errors and their orders on ever finer meshes.",
            ConvergeCommand::run),
        new Subcommand("mesh", "Inspect, refine, partition or convert a mesh.", MeshCommand::run),
        new Subcommand("spmv", "Time a distributed sparse product.", SpmvCommand::run),
        new Subcommand(
            "dslash", "Time the improved staggered operator on a 4D lattice.", DslashCommand::run),
        new Subcommand("gemm", "Time a distributed dense product.", GemmCommand::run),
        new Subcommand(
            "scale",
            "Run a strong or weak scaling study, or write its job scripts.",
            (arguments, comm, console) ->
                ScaleCommand.run(
                    arguments, comm, console, line -> dispatch(line, comm, console.muted(), 0))),
        new Subcommand("report", "Tabulate and plot saved runs, Laghos's too.", ReportCommand::run),
        new Subcommand(
            "doctor",
            "Show what this machine has, and how to get what it lacks.",
            DoctorCommand::run));
  }

  /** Runs the tool that the first argument names, or else the solver. */
  public static void dispatch(
      List<String> arguments, Communicator comm, Console console, long began) {
    String first = arguments.isEmpty() ? "-" : arguments.getFirst();
    if (first.equals("--version")) {
      console.say("rankine " + Installation.version());
    } else if (first.startsWith("-")) {
      SolveCommand.parser()
          .withFooter(
              arguments.stream().anyMatch(Parser.HELP.names()::contains) ? list() : List.of())
          .run(
              arguments,
              console,
              (given, _) -> SolveCommand.run(given, arguments, comm, console, began));
    } else {
      named(first).action.run(arguments.subList(1, arguments.size()), comm, console);
    }
  }

  private static List<String> list() {
    List<String> lines = new ArrayList<>(List.of("", "Commands, each with its own --help:"));
    all().forEach(tool -> lines.add(Text.format("  rankine %-10s %s", tool.name, tool.summary)));
    lines.add("  rankine --version  Show the version.");
    return lines;
  }

  private static Subcommand named(String name) {
    for (Subcommand tool : all()) {
      if (tool.name.equals(name)) {
        return tool;
      }
    }
    String names = all().stream().map(Subcommand::name).collect(Collectors.joining(", "));
    throw new BadInputException(
        "there is no command " + name + ". Give the solver's flags, or one of " + names + ".");
  }
}
