package rankine.bench.scaling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import rankine.support.Notices;
import rankine.support.Text;
import rankine.support.host.Subprocess;

/**
 * The flags that a study gives mpirun, which depend on whose it is.
 *
 * @param version what {@code mpirun --version} prints
 */
public record Mpirun(String version) {
  /** How Open MPI and its relatives name themselves; an expression that grep -E reads too. */
  private static final String OPEN_MPI = "Open MPI|OpenRTE|Spectrum MPI";

  private static final String VARIABLES = "RANKINE_";

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Whether a launcher's first word is some MPI's own, and not a scheduler's. */
  public static boolean isNamedBy(List<String> launcher) {
    return !launcher.isEmpty()
        && launcher.getFirst().matches("(.*/)?(mpirun|mpiexec|orterun)[^/]*");
  }

  /** Asks that program. One that does not start is of no known kind, and its first run says why. */
  public static Mpirun ask(String program) {
    return new Mpirun(
        String.join("\n", Subprocess.output(List.of(program, "--version"), PATIENCE)));
  }

  /** Where that many threads would run, from a shell that mpirun starts for each. */
  public StudyHosts hostsFor(long threads, Notices notices) {
    List<String> probe = new ArrayList<>(placing(1, /* fit= */ false));
    probe.addAll(List.of("-n", Long.toString(threads), "sh", "-c", StudyHosts.PROBE));
    List<String> lines = Subprocess.output(probe, PATIENCE);
    if (lines.isEmpty() && !version.isEmpty()) {
      notices.warn(
          "mpirun did not say where it would put the ranks, so the study assumes this host alone. To start every run in another way, give --launcher.");
    }
    return StudyHosts.of(lines, threads);
  }

  private boolean isOpenMpi() {
    return Pattern.compile(OPEN_MPI).matcher(version).find();
  }

  /** On a busy node bound ranks are much faster, so they are bound if they fit on the cores. */
  public List<String> placing(int threads, boolean fit) {
    if (!isOpenMpi()) {
      return Text.words(
          "mpirun" + (fit && version.contains("HYDRA") ? " -bind-to core:" + threads : ""));
    }
    String placement =
        !fit
            ? "--oversubscribe --bind-to none"
            : threads == 1 ? "--bind-to core" : "--bind-to core --map-by slot:PE=" + threads;
    return Text.words(
        "mpirun "
            + placement
            + ("root".equals(System.getProperty("user.name")) ? " --allow-run-as-root" : ""));
  }

  /**
   * A launcher that hands Rankine's variables, among those named, to ranks on other nodes. Open MPI
   * needs -x for each; the others hand on the whole environment, and have no such flag.
   */
  public List<String> forwarding(List<String> launcher, Collection<String> variables) {
    List<String> words = new ArrayList<>(launcher);
    variables.stream()
        .filter(name -> name.startsWith(VARIABLES) && isOpenMpi())
        .sorted()
        .forEach(name -> words.addAll(List.of("-x", name)));
    return words;
  }

  /** Lines of a job script that fill the array "forward" with the flags of {@link #forwarding}. */
  static List<String> forwardingInBash(String program) {
    return List.of(
        "forward=()",
        "if " + ShellWords.quote(program) + " --version 2>&1 | grep -qE '" + OPEN_MPI + "'; then",
        "  for name in $(compgen -e " + VARIABLES + "); do forward+=(-x \"$name\"); done",
        "fi");
  }
}
