package rankine.io.mesh.export;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rankine.io.mesh.MeshReader;
import rankine.linalg.Machines;
import rankine.mesh.topology.RefinedMesh;

class StandardMeshesTest {
  @Test
  void theFilesUnderDataAreWhatTheGeneratorWrites() throws IOException {
    for (Map.Entry<String, String> mesh : StandardMeshes.all().entrySet()) {
      assertEquals(
          mesh.getValue(), Files.readString(Path.of("data", mesh.getKey())), "run make meshes");
    }
  }

  @Test
  void theyReadInSilence() {
    List<String> said = new ArrayList<>();
    StandardMeshes.all()
        .keySet()
        .forEach(name -> MeshReader.open(Path.of("data", name), said::add));
    assertEquals(List.of(), said);
  }

  private static Set<String> outline(Path file) {
    RefinedMesh mesh = new RefinedMesh(MeshReader.open(file, Machines.SILENT).mesh(), 0);
    Set<String> zones = new TreeSet<>();
    for (long zone = 0; zone < mesh.zoneCount(); zone++) {
      long number = zone;
      zones.add(
          Arrays.stream(mesh.centre(zone))
                  .mapToObj(x -> Long.toString(Math.round(1e4 * x)))
                  .toList()
              + " "
              + IntStream.range(0, 2 * mesh.dimension())
                  .map(face -> mesh.boundaryAttribute(number, face))
                  .sorted()
                  .boxed()
                  .toList());
    }
    return zones;
  }

  @Test
  void theyHaveTheZonesAndWallsOfLaghossFiles() {
    Path peer = Path.of("../shared/meshes/laghos");
    assumeTrue(Files.isDirectory(peer), "Laghos's meshes are not at " + peer);
    for (String name : StandardMeshes.all().keySet()) {
      if (!name.contains("_tri")) {
        assertEquals(outline(peer.resolve(name)), outline(Path.of("data", name)), name);
      }
    }
  }
}
