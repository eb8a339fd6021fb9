package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a new user meets first: the help, completion, the doctor and an installed copy. */
@Tag("slow")
class InstallationTest {
  @Test
  void theHelpListsEveryCommandAndEachHasItsOwn() {
    String help = Run.of("--help").succeeded().out();
    for (Subcommand tool : Subcommand.all()) {
      assertTrue(help.contains(tool.summary()), tool.name());
      assertTrue(
          Run.of(tool.name() + " --help").succeeded().out().contains("rankine " + tool.name()));
    }
    Run.of("scael").failed(2, "no command scael", "scale");
  }

  private static String complete(String words) throws IOException, InterruptedException {
    String script =
        "source scripts/completion.bash; COMP_WORDS=(./rankine \"$@\"); COMP_CWORD=$#; _rankine ./rankine \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"";
    return Run.process(Map.of(), Run.split("bash -c '" + script + "' bash " + words))
        .succeeded()
        .out()
        .strip();
  }

  @Test
  void completionOffersCommandsAndTheirFlags() throws IOException, InterruptedException {
    assertEquals("dslash doctor", complete("d"));
    assertEquals("spmv", complete("scale sp"));
    assertEquals("--order-kinematic", complete("-p 1 --order-k"));
    assertEquals("--stencil", complete("scale spmv -- --ste"));
  }

  @Test
  void theDoctorNamesAGapAndItsFix() throws IOException, InterruptedException {
    String out =
        Run.process(Map.of("RANKINE_METIS", "no-such.so"), List.of("./rankine", "doctor"))
            .succeeded()
            .out();
    assertTrue(
        out.matches(
            "(?s).*METIS +MISSING[^\n]*no-such.so[^\n]*\n +fix: apt-get install libmetis5.*"),
        out);
    assertTrue(out.matches("(?s).*MPI bindings +found +Open MPI v\\d.*"), out);
  }

  @Test
  void anInstalledCopyRunsOnItsOwnRuntime(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path prefix = folder.resolve("my prefix");
    Run.process(Map.of(), List.of("make", "install", "PREFIX=" + prefix)).succeeded();
    String program = prefix.resolve("bin/rankine").toString();
    String doctor = Run.process(Map.of(), List.of(program, "doctor")).succeeded().out();
    assertTrue(doctor.contains("my prefix/lib/rankine/runtime"), doctor);
    assertTrue(doctor.matches("(?s)Rankine +found +\\d+\\.\\d+\\.\\d+ .*"), doctor);
    String checks =
        Run.process(
                Map.of(),
                List.of(program, "verify", "checks", "--only", "p1-2d-pa", "--threads", "1"))
            .succeeded()
            .out();
    assertTrue(checks.contains("1 passed, 0 failed"), checks);
    Run.process(Map.of(), List.of(program, "mesh", "src/test/meshes/exodus/hex-1-sides.e.gz"))
        .succeeded();
    Path licences = prefix.resolve("lib/rankine/licenses");
    assertTrue(
        Files.readString(licences.resolve("mpi/Open-MPI.txt")).contains("Indiana University"));
    try (Stream<Path> jars = Files.list(prefix.resolve("lib/rankine/target/app/lib"))) {
      for (Path jar : jars.filter(Files::isRegularFile).toList()) {
        try (Stream<Path> texts =
            Files.walk(licences.resolve(jar.getFileName().toString().replace(".jar", "")))) {
          assertTrue(texts.anyMatch(Files::isRegularFile), jar.toString());
        }
      }
    }
  }
}
