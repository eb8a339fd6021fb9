package rankine.comm.mpi;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MpiProcessTest {
  private static boolean needsNoFabric(Path classes, String ranksHere, String variable) {
    return MpiProcess.needsNoFabric(
        Map.of(
            "OMPI_COMM_WORLD_SIZE", "4", "OMPI_COMM_WORLD_LOCAL_SIZE", ranksHere, variable, "cm"),
        classes);
  }

  @Test
  void fabricsAreLeftOutOnlyOnOneHostWithoutACardOrAChoice(@TempDir Path classes)
      throws IOException {
    Files.createDirectory(classes.resolve("infiniband"));
    assertTrue(needsNoFabric(classes, "4", "OTHER"));
    assertFalse(needsNoFabric(classes, "2", "OTHER"));
    assertFalse(needsNoFabric(classes, "4", "OMPI_MCA_pml"));
    assertFalse(needsNoFabric(classes, "4", "OMPI_MCA_mtl"));
    assertFalse(MpiProcess.needsNoFabric(Map.of(), classes));
    Files.createDirectory(classes.resolve("infiniband/hfi1_0"));
    assertFalse(needsNoFabric(classes, "4", "OTHER"));
  }
}
