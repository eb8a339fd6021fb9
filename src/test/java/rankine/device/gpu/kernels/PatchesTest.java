package rankine.device.gpu.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.Communicator;
import rankine.comm.Loopback;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;
import rankine.device.Batching;
import rankine.device.gpu.cuda.Nvrtc;
import rankine.device.gpu.cuda.Toolkit;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Orders;
import rankine.fem.space.Spaces;
import rankine.hydro.Programs;
import rankine.linalg.Machines;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.partition.Partitioner;
import rankine.support.ffi.NativeLibrary;
import rankine.support.threads.Team;

/** The host's half of the patch solver, which needs no GPU. */
class PatchesTest {
  private static final int MULTIPROCESSORS = 132;
  private static final int SHARED_LIMIT = 226 << 10;

  private static Orders orders(int degree) {
    return new Orders(degree, degree - 1, -1);
  }

  private static PatchShape shape(int dimension, int degree, long zones, int sharedLimit) {
    return PatchShape.of(
            orders(degree).shape(dimension, orders(degree).linePoints()),
            zones,
            MULTIPROCESSORS,
            sharedLimit)
        .orElseThrow();
  }

  @ParameterizedTest(name = "{0} ranks, {1} cells, -rs {2}, patches of {3}")
  @CsvSource({"1, 4, 1, 64, 729", "1, 8, 0, 8, 125", "1, 1, 3, 32, 405", "3, 3, 2, 16, 0"})
  void everyZoneIsInOnePatchAndEveryRowHasOneWriter(
      int ranks, long cells, int levels, int size, int rowsOfABox) {
    MeshPlan plan =
        new MeshPlan(
            new BoxMesh(new long[] {cells, cells, cells}, new double[] {1, 1, 1}),
            levels,
            0,
            new Partitioning.Graph());
    ThreadWorld.run(
        ranks,
        comm -> {
          Spaces spaces =
              new Spaces(
                  Partitioner.partition(plan, comm, Optional::empty, Machines.SILENT),
                  orders(2),
                  new Batching(8, 4),
                  comm,
                  new Team(1));
          Patches patches = Patches.of(spaces.restriction(), spaces.curve(), size, new Team(1));
          assertArrayEquals(
              IntStream.range(0, spaces.zoneCount()).toArray(),
              Arrays.stream(patches.zones()).filter(z -> z != Patches.NONE).sorted().toArray());
          for (int i = 0; i < patches.zones().length; i++) {
            int zone = patches.zones()[i];
            assertTrue(
                zone == Patches.NONE
                    || (zone < spaces.restriction().borderZones())
                        == (i / size < patches.border()));
          }
          PatchShape shape = new PatchShape(spaces.shape(), size, 1, 1);
          PatchPlan tables =
              new PatchPlan(spaces.restriction(), shape, patches, spaces.rows(), new Team(1));
          long[] writers = tables.nodesOf(IntStream.range(0, spaces.rows()).toArray());
          assertEquals(spaces.rows(), Arrays.stream(writers).distinct().count());
          for (int patch = 0; patch < patches.count() && ranks == 1; patch++) {
            assertEquals(rowsOfABox, tables.headers[4 * patch + 1], "the patch is no box");
          }
          return comm;
        });
  }

  @ParameterizedTest
  @CsvSource({
    "80, 9, 13",
    "80, 8, 16",
    "80, 7, 13",
    "75, 9, 11",
    "80, 6, 10",
    "80, 5, 10",
    "80, 20, 10"
  })
  void aLastTurnOfFewPatchesIsSpreadOverTheBlocks(int count, int blocks, int patches) {
    int[] zones = IntStream.range(0, 80).map(zone -> zone < count ? zone : Patches.NONE).toArray();
    Patches cut = new Patches(8, zones, 0).inTurnsOf(blocks);
    assertEquals(patches, cut.count());
    assertEquals(Math.ceilDiv(10, blocks), Math.ceilDiv(cut.count(), blocks));
    assertArrayEquals(
        IntStream.range(0, count).toArray(),
        IntStream.range(0, cut.count())
            .flatMap(patch -> Arrays.stream(cut.zones(), 8 * patch, 8 * patch + cut.zonesIn(patch)))
            .toArray());
  }

  /**
   * A lone rank that loops back has the border of an inner one. The batchings are those of a CPU
   * and a GPU.
   */
  @ParameterizedTest
  @CsvSource({"4, 4096", "32, 512"})
  void threeQuartersOfAnInnerRanksZonesHideItsMessages(int lanes, int runLength) {
    Communicator comm = new Loopback(new SingleProcess());
    MeshPlan plan = MeshPlan.perRank(new double[] {1, 1, 1}, 65536, 1);
    Spaces spaces =
        new Spaces(
            Partitioner.partition(plan, comm, Optional::empty, Machines.SILENT),
            orders(2),
            new Batching(lanes, runLength),
            comm,
            new Team(1));
    Restriction restriction = spaces.restriction();
    assertEquals(65536 - 62 * 30 * 30, restriction.borderZones(), lanes);
    BitSet sent = spaces.shared().rows();
    int[] rows = restriction.nodeRows();
    assertTrue(
        Arrays.stream(rows, 27 * restriction.borderZones(), rows.length).noneMatch(sent::get));
    // The lanes still find most of their nodes in one vector.
    long whole =
        IntStream.range(0, rows.length / lanes)
            .filter(
                k ->
                    IntStream.range(0, lanes)
                        .allMatch(lane -> rows[k * lanes + lane] == rows[k * lanes] + lane))
            .count();
    assertTrue(4 * whole * lanes > 3L * rows.length, whole + " vectors");
    Patches patches = Patches.of(restriction, spaces.curve(), 64, new Team(1));
    assertTrue(4 * patches.border() <= patches.count(), patches.border() + " patches");
  }

  /** The limits are those of a V100 and an H100. */
  @ParameterizedTest
  @CsvSource({"1, 97280", "2, 97280", "3, 97280", "3, 231424"})
  void everyDegreeGetsABlockThatFits(int dimension, int sharedLimit) {
    for (int degree = 1; degree <= 8; degree++) {
      for (long zones : new long[] {1, 500, 1 << 20}) {
        PatchShape shape = shape(dimension, degree, zones, sharedLimit);
        assertTrue(shape.sharedBytes() < sharedLimit && shape.blockThreads() <= 1024);
        assertTrue(shape.links() < Character.MAX_VALUE);
        assertTrue(shape.zones() < 2 * Math.ceilDiv(zones, MULTIPROCESSORS));
      }
    }
    ZoneShape huge = orders(16).shape(3, orders(16).linePoints());
    assertEquals(Optional.empty(), PatchShape.of(huge, 1000, MULTIPROCESSORS, sharedLimit));
  }

  /** This needs NVRTC, but no GPU. */
  @ParameterizedTest
  @CsvSource({"1, 3", "2, 1", "3, 2", "3, 3"})
  void theSolverCompiles(int dimension, int degree) {
    assumeTrue(NativeLibrary.open(Toolkit.candidates("libnvrtc", 13, 90)).isPresent(), "no NVRTC");

    KernelSource source =
        new ZoneSources(Programs.of(1, orders(degree), dimension), SHARED_LIMIT)
            .source(shape(dimension, degree, 1 << 16, SHARED_LIMIT), degree == 2);
    assertEquals(
        "ELF", new String(new Nvrtc(13).compile(source, 90), 1, 3, StandardCharsets.US_ASCII));
  }
}
