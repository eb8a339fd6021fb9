package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rankine.support.BadInputException;
import rankine.support.Host;
import rankine.support.Text;

class PlacementTest {
  private static Placement placement(String hosts, String masks) {
    return new Placement(
        Text.words(hosts), Text.words(masks).stream().map(Host::parseList).toList());
  }

  @Test
  void ranksDivideTheCoresThatTheyShare() {
    Placement placement = placement("a a a b b", "0-7 0-7 8-11,14 0-7 0");
    assertArrayEquals(
        new int[] {4, 4, 5, 7, 1}, IntStream.range(0, 5).map(placement::defaultThreads).toArray());
    assertEquals(0.5, placement.processorShare(4));
  }

  @Test
  void localRanksCountWithinAHost() {
    Placement placement = placement("a b a b a", "0 0 0 0 0");
    assertArrayEquals(
        new int[] {0, 0, 1, 1, 2}, IntStream.range(0, 5).map(placement::localRank).toArray());
  }

  @Test
  void aBatchScriptIsNoParallelLaunch() {
    assertEquals(Optional.empty(), Launch.detect(Map.of("SLURM_NTASKS", "8", "SLURM_PROCID", "0")));
    assertEquals(
        Optional.of(new Launch("srun", 3, 8)),
        Launch.detect(Map.of("SLURM_STEP_NUM_TASKS", "8", "SLURM_PROCID", "3")));
  }

  @Test
  void srunWithoutAProcessManagerIsRefused() {
    Launch srun = new Launch("srun", 0, 2);
    srun.checkWiring(Map.of("PMIX_RANK", "0"));
    String message =
        assertThrows(BadInputException.class, () -> srun.checkWiring(Map.of())).getMessage();
    assertTrue(message.contains("--mpi=pmix"), message);
  }

  @Test
  void mpirunWithinASlurmStepDecides() {
    Map<String, String> both =
        Map.of(
            "SLURM_STEP_NUM_TASKS", "2", "OMPI_COMM_WORLD_SIZE", "6", "OMPI_COMM_WORLD_RANK", "5");
    assertEquals(Optional.of(new Launch("mpirun", 5, 6)), Launch.detect(both));
  }
}
