package rankine.io.output;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.cli.Run;
import rankine.hydro.Solution;
import rankine.support.Text;

/** meshio reads every field file, and the guide's script works as it stands. */
@Tag("slow")
class PythonTest {
  private static final String PYTHON = "/usr/bin/python3";

  @TempDir Path folder;

  @BeforeAll
  static void needsMeshio() throws IOException, InterruptedException {
    assumeTrue(
        Files.exists(Path.of(PYTHON))
            && Run.process(Map.of(), List.of(PYTHON, "-c", "import meshio")).status() == 0,
        "python3-meshio is not installed");
  }

  private void python(String script) throws IOException, InterruptedException {
    Path file = Files.writeString(folder.resolve("script.py"), script);
    assertEquals(
        "",
        Run.process(Map.of(), List.of("env", "-C", folder.toString(), PYTHON, file.toString()))
            .succeeded()
            .err());
  }

  @Test
  void meshioReadsEveryShapeAndOrder() throws IOException, InterruptedException {
    for (String mesh :
        Text.words(
            "data/segment01 data/square01_quad data/square01_tri data/cube01_hex meshes/cube01_tet")) {
      for (int order : new int[] {1, 3}) {
        Run.of(
                Text.format(
                        "-m %s.mesh -p 2 -rs 0 -ok %d -ot 0 -tf 1e-6 --paraview -k %s/%s%d",
                        mesh, order, folder, Path.of(mesh).getFileName(), order)
                    + Solution.QUICK)
            .succeeded();
      }
    }
    Run.of("mesh meshes/cylinder.msh -o " + folder.resolve("export.vtu")).succeeded();
    python(
        """
        import glob, meshio, numpy as np
        files = glob.glob("*_paraview/000000/000000.vtu")
        assert len(files) == 10
        for file in files:
            mesh = meshio.read(file)
            assert mesh.cells[0].data.size == len(mesh.points), file
            assert mesh.point_data["velocity"].shape == mesh.points.shape, file
            # Sod's tube, whose zones on the left have density 1 and pressure 1.
            left = mesh.points[:, 0] < 1e-9
            assert left.any() and np.allclose(mesh.point_data["pressure"][left].max(), 1), file
        assert len(meshio.read("export.vtu").cells[0].data) == 36
        """);
  }

  @Test
  void theGuidesScriptRunsItsSweep() throws IOException, InterruptedException {
    String page = Files.readString(Path.of("docs/guide/python.md"));
    Files.writeString(folder.resolve("tube.toml"), blocks(page, "toml"));
    Path launcher =
        Files.writeString(
            folder.resolve("rankine"),
            Text.format(
                "#!/bin/sh\nexec '%s/bin/java' -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED '@%s' -cp '%s' rankine.cli.Main \"$@\" --simd-lanes 1\n",
                System.getProperty("java.home"),
                Path.of("scripts/jvm.options").toAbsolutePath(),
                System.getProperty("java.class.path")));
    assertTrue(launcher.toFile().setExecutable(true));
    // Sod's contact moves at 0.927.
    python(
        blocks(page, "python")
            + """
        assert abs(speeds[0] - 0.927) < 0.05 and speeds[1] > 1.2, speeds
        assert time == 0.1 and len(last) == 101 and abs(density[points[:, 0] < 0.1] - 1).max() < 1e-3
        """);
  }

  private static String blocks(String page, String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }
}
