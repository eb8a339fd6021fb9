package rankine.manual;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rankine.cli.Run;
import rankine.hydro.Solution;

/**
 * The manual's commands work. Those of the README and the guide run, each cut to one step, a case
 * unrefined, and with its files in a temporary folder. Of all others, the flags and their values
 * are parsed.
 */
class CommandsTest {
  /** A command at the start of a line of code, up to a comment, a pipe or a redirection. */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?m)^ *(?:\\$ )?(?:\\w+=\\S+ )*(?:\\S*mpi(?:run|exec) .*?-np? (\\d+) )?\\./(?:rankine|laghos) ([^#|>\n]*)");

  /** Ranks run as threads, and a job of more than these is only sized. */
  private static final int MOST_RANKS = 2;

  /** These tools end within seconds. The others have tests of their own. */
  private static final Set<String> QUICK_TOOLS = Set.of("mesh", "spmv", "dslash", "gemm");

  @TempDir static Path folder;

  private record Command(Path page, int ranks, String line) {
    /** Whether it is in the README or the guide, and names no file that only the reader has. */
    boolean isRun() {
      return (page.endsWith("README.md") || page.startsWith("docs/guide"))
          && !line.contains("$")
          && Pages.find("(?:--case|--matrix|--restart|^mesh) (\\S+)", line).stream()
              .allMatch(file -> Files.exists(Path.of(file)));
    }
  }

  static List<Command> commands() throws IOException {
    List<Command> commands = new ArrayList<>();
    for (Path page : Pages.all()) {
      COMMAND
          .matcher(Files.readString(page).replace("\\\n", ""))
          .results()
          .map(
              match ->
                  new Command(
                      page,
                      match.group(1) == null ? 1 : Integer.parseInt(match.group(1)),
                      match.group(2).strip()))
          .forEach(commands::add);
    }
    assertTrue(commands.size() > 40);
    return commands;
  }

  @ParameterizedTest
  @MethodSource("commands")
  void itWorks(Command command) {
    boolean isSolver = command.line.startsWith("-");
    String line =
        command.line.replaceAll(
            "(--json|--history|--checkpoint|--dump-kernels|-o) (\\S+)", "$1 " + folder + "/$2");
    boolean isLarge = command.ranks > MOST_RANKS || line.contains("-d cuda");
    if (line.equals("--version") || (command.isRun() && line.contains("--dry-run"))) {
      Run.of(line).succeeded();
    } else if (command.isRun() && isSolver && isLarge) {
      Run.of(line + " --dry-run --ranks " + command.ranks).succeeded();
    } else if (command.isRun() && isSolver && !line.equals("--help")) {
      String coarse = line.contains("--case") ? " -rs 0" : "";
      String out =
          Run.onRanks(
                  command.ranks,
                  line + coarse + " -ms 0" + Solution.QUICK + "-k " + folder + "/run")
              .succeeded()
              .out();
      assertTrue(out.contains("Energy  diff"), out);
    } else if (command.isRun() && !isLarge && QUICK_TOOLS.contains(Run.split(line).getFirst())) {
      Run.onRanks(command.ranks, line).succeeded();
    } else {
      assertTrue(
          Run.of(line.replaceFirst(" -- .*", "") + " --help").succeeded().out().contains("--help"));
    }
  }

  @Test
  void everyMakeTargetExists() throws IOException {
    List<String> targets = Pages.find("(?m)^([a-z-]+):", Files.readString(Path.of("Makefile")));
    for (Path page : Pages.all()) {
      for (String target : Pages.find("(?m)(?:`|^ {4})make ([a-z-]+)", Files.readString(page))) {
        assertTrue(targets.contains(target), page + ": make " + target);
      }
    }
  }

  /** Its blocks of TOML, one after the other, are a case that runs beside the mesh. */
  @Test
  void theTutorialsCaseWritesItsLineout() throws IOException {
    String text =
        String.join(
            "\n",
            Pages.find(
                "(?s)```toml\n(.*?)```", Files.readString(Path.of("docs/guide/tutorial.md"))));
    Files.copy(Path.of("meshes/obstacles.msh"), folder.resolve("obstacles.msh"));
    Path file = Files.writeString(folder.resolve("room.toml"), text);
    Run.of("--case " + file + " -ms 0" + Solution.QUICK + "-k " + folder + "/room").succeeded();
    assertTrue(Files.readAllLines(folder.resolve("room_across.csv")).size() > 100);
  }
}
