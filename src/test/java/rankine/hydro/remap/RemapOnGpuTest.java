package rankine.hydro.remap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.hydro.CaseRun;
import rankine.hydro.Solution;
import rankine.linalg.Machines;

/** Short runs with a remap on a GPU, against the same on the CPU. */
class RemapOnGpuTest {
  @TempDir Path folder;

  @BeforeEach
  void needsGpu() {
    Machines.assumeGpu();
  }

  private String into(String prefix) {
    return " --threads 1 -vs 999 -print -k " + folder.resolve(prefix) + " ";
  }

  private long assertAgree(String onCpu, String onGpu) throws IOException {
    long step = Solution.step(Run.of(onCpu + into("cpu")));
    assertEquals(step, Solution.step(Run.of(onGpu + into("gpu") + "-d cuda")));
    Solution.assertSameFields(folder.resolve("cpu"), folder.resolve("gpu"), step, 1e-8);
    return step;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-p 2 -dim 1 -rs 2 --remap initial",
        "-p 3 -m data/box01_hex.mesh -rs 0 --remap smooth",
        "-p 7 -m data/rt2D.mesh -rs 1 --remap initial",
        "--case meshes/obstacles.toml -rs 0 --remap smooth"
      })
  void aRunAgreesWithTheCpu(String problem) throws IOException {
    String flags = problem + " -s 2 -cgt 1e-13 --remap-every 2 -ms 6";
    assertAgree(flags, flags);
  }

  @Tag("gpu")
  @Test
  void checkpointsAndProbesAgreeWithTheCpu() throws IOException {
    String flags = CaseRun.flag(folder, RemapFilesTest.STIRRED);
    Run.of(flags + "-ms 5 -d cuda --checkpoint " + folder.resolve("c") + into("gpu")).succeeded();
    long step = assertAgree(flags + "-ms 9", "--restart " + folder.resolve("c") + " -ms 9");
    for (String field : new String[] {"p", "fraction_2"}) {
      assertArrayEquals(
          Solution.values(folder.resolve("cpu_" + step + "_" + field)),
          Solution.values(folder.resolve("gpu_" + step + "_" + field)),
          1e-8);
    }
    assertArrayEquals(lastRow("cpu_rider.csv"), lastRow("gpu_rider.csv"), 1e-8);
  }

  private double[] lastRow(String file) throws IOException {
    return Solution.rows(folder.resolve(file)).getLast();
  }
}
