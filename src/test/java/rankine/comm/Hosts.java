package rankine.comm;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.cli.Run;
import rankine.support.host.Host;

/**
 * Jobs on hosts that scripts/hosts.sh makes on this machine, whose network reaches nothing else.
 *
 * @param folder the working folder, which all hosts share; each has its own "own" in it
 * @param slots the ranks of each host, with commas between
 */
record Hosts(Path folder, String slots) {
  static final String OPEN_MPI = "mpirun";
  private static final int CANNOT_BE_MADE = 77;

  static String mpich() {
    Path mpiexec = Host.cacheFolder().resolve("mpich/bin/mpiexec");
    assumeTrue(Files.exists(mpiexec), "no MPICH: run scripts/install-native.sh --tests");
    return quoted(mpiexec);
  }

  static String quoted(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  /** The start of a shell's command that runs a class of the product or the tests. */
  static String java(Class<?> main) {
    return quoted(Path.of(System.getProperty("java.home"), "bin", "java"))
        + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED -cp "
        + quoted(System.getProperty("java.class.path"))
        + " "
        + main.getName();
  }

  /** Runs a script on the login host. */
  Run shell(String script) throws IOException, InterruptedException {
    Path own = Files.createDirectories(folder.resolve("own"));
    Run run =
        Run.process(
            Map.of(),
            List.of(
                "scripts/hosts.sh",
                "-t",
                "220",
                "-s",
                folder.toString(),
                "-p",
                "all:" + own,
                slots,
                "bash",
                "-ec",
                "cd " + quoted(folder) + "\n" + script));
    assumeTrue(run.status() != CANNOT_BE_MADE, run.err());
    return run;
  }

  /** A launcher's command that runs those command lines in one job, which spares starting JVMs. */
  String job(String launcher, String... lines) {
    return launcher
        + " "
        + java(Hosts.class)
        + Stream.of(lines).map(line -> " " + quoted(line)).collect(Collectors.joining());
  }

  /** What rank 0 printed for the line of that number. */
  Run result(int line) throws IOException {
    return new Gson().fromJson(Files.readString(folder.resolve(line + ".run")), Run.class);
  }

  /** A rank of {@link #job}. A line that fails must fail on all ranks. */
  public static void main(String[] lines) throws IOException {
    Mpi mpi = Mpi.join(Launch.detect(System.getenv()).orElseThrow());
    for (int line = 0; line < lines.length; line++) {
      Run run = Run.on(mpi, lines[line]);
      if (mpi.rank() == 0) {
        Files.writeString(Path.of(line + ".run"), new Gson().toJson(run));
      }
    }
    mpi.leave();
  }
}
