package rankine.mesh.partition;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.Communicator;
import rankine.comm.shared.NodeCommunicatorTest;
import rankine.comm.shared.ThreadWorld;
import rankine.device.Batching;
import rankine.device.kernel.Restriction;
import rankine.fem.basis.Orders;
import rankine.fem.space.Spaces;
import rankine.io.mesh.MeshReader;
import rankine.linalg.Machines;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Text;
import rankine.support.threads.Team;

class PartitionTest {
  private static BaseMesh turned() {
    return MeshReader.open(Path.of("meshes/turned_hex.mesh"), Machines.SILENT).mesh();
  }

  @Test
  void zonesInAnyOrientationAgreeOnTheirNodes() {
    RefinedMesh mesh = new RefinedMesh(turned(), 1);
    Map<Long, double[]> places = new TreeMap<>();
    long[] numbers = new long[64];
    for (long zone = 0; zone < mesh.zoneCount(); zone++) {
      mesh.nodeNumbers(zone, 3, numbers);
      for (int node = 0; node < numbers.length; node++) {
        double[] place = new double[3];
        mesh.position(
            zone, new double[] {node % 4 / 3.0, node / 4 % 4 / 3.0, node / 16 / 3.0}, place);
        assertArrayEquals(places.computeIfAbsent(numbers[node], _ -> place), place, 1e-14);
      }
    }
    assertEquals(LongStream.range(0, 19 * 19 * 19).boxed().toList(), List.copyOf(places.keySet()));
  }

  @Test
  void globalNumbersPastTwoToThe31AreRight() {
    for (BaseMesh base :
        List.of(turned(), new BoxMesh(new long[] {3, 3, 3}, new double[] {1, 1, 1}))) {
      RefinedMesh mesh = new RefinedMesh(base, 12);
      long total = Math.powExact(3 * 2 * 4096 + 1L, 3);
      assertEquals(
          BigInteger.valueOf(total), new MeshPlan(base, 2, 10, new Partitioning.Graph()).nodes(2));
      // The eight children of the last zone's parent have 5³ nodes between them.
      Set<Long> distinct = new TreeSet<>();
      long[] numbers = new long[27];
      for (long zone = mesh.zoneCount() - 8; zone < mesh.zoneCount(); zone++) {
        mesh.nodeNumbers(zone, 2, numbers);
        Arrays.stream(numbers).forEach(distinct::add);
      }
      assertEquals(125, distinct.size());
      assertTrue(Collections.max(distinct) > 1L << 40 && Collections.max(distinct) < total);
    }
  }

  @Test
  void ranksFindTheirSharedNodesAmongHugeNumbers() {
    RefinedMesh mesh = new RefinedMesh(turned(), 12);
    List<Integer> owned =
        ThreadWorld.run(
            8,
            comm -> {
              Subdomain one =
                  new Subdomain(mesh, new long[] {mesh.zoneCount() - 1 - comm.rank()}, "");
              Spaces spaces =
                  new Spaces(one, new Orders(2, 1, -1), new Batching(4, 1), comm, new Team(1));
              return Machines.on(
                  "cpu4", 1, comm, machine -> spaces.continuousLayout(machine).owned());
            });
    assertEquals(125, owned.stream().mapToInt(Integer::intValue).sum());
  }

  @ParameterizedTest
  @CsvSource({"metis, 7, 1", "curve, 7, 1", "slabs, 12, 1", "metis, 31, 0", "blocks, 6, 0"})
  void everyZoneGoesToOneRank(String method, int ranks, int serialLevels) {
    MeshPlan plan =
        method.equals("blocks")
            ? MeshPlan.perRank(new double[] {1, 1, 1}, 24, ranks)
            : new MeshPlan(
                turned(),
                serialLevels,
                1,
                method.equals("slabs")
                    ? new Partitioning.Cartesian(new int[] {2, 3, 2})
                    : new Partitioning.Graph());
    List<String> notes = Collections.synchronizedList(new ArrayList<>());
    List<Subdomain> parts =
        ThreadWorld.run(
            ranks,
            comm ->
                Partitioner.partition(
                    plan,
                    comm,
                    method.equals("curve") ? Optional::empty : Metis::find,
                    notes::add));
    assertArrayEquals(
        LongStream.range(0, plan.zones().longValue()).toArray(),
        parts.stream().flatMapToLong(part -> Arrays.stream(part.zones())).sorted().toArray());
    int largest = parts.stream().mapToInt(part -> part.zones().length).max().orElseThrow();
    assertTrue(largest <= 1.05 * plan.zonesPerRank(ranks).doubleValue(), "a rank has " + largest);
    assertEquals(parts.getFirst().method().contains("curve"), !notes.isEmpty());
    assertEquals(method.equals("metis") && ranks == 7, parts.getFirst().method().equals("METIS"));
  }

  /** Of 16³ zones. Blocks of 64 or 8 go evenly to 4 or 16 ranks, but not to 12. */
  @ParameterizedTest
  @CsvSource({"4, 64", "16, 8", "12, 1"})
  void metisKeepsBlocksWholeWhereThatLeavesThePartsEven(int ranks, int block) {
    for (Subdomain part : ThreadWorld.run(ranks, PartitionTest::partOfACube)) {
      long[] zones = part.zones();
      assertTrue(zones.length <= 1.01 * 4096 / ranks, "a rank has " + zones.length);
      assertEquals(
          zones.length, block * Arrays.stream(zones).map(z -> z / block).distinct().count());
    }
  }

  private static Subdomain partOfACube(Communicator comm) {
    BaseMesh cube = new BoxMesh(new long[] {2, 2, 2}, new double[] {1, 1, 1});
    return Partitioner.partition(
        new MeshPlan(cube, 3, 0, new Partitioning.Graph()), comm, Metis::find, line -> fail(line));
  }

  @ParameterizedTest
  @CsvSource({"aaaa, false", "aabb, true"})
  void aRankSetsItsInteriorApartOnlyToHideMessages(String hosts, boolean isApart) {
    for (Restriction restriction :
        ThreadWorld.run(
            hosts.length(),
            comm -> {
              Communicator node = NodeCommunicatorTest.over(comm, hosts);
              return new Spaces(
                      partOfACube(node),
                      new Orders(1, 0, -1),
                      new Batching(4, 1),
                      node,
                      new Team(1))
                  .restriction();
            })) {
      assertEquals(isApart, restriction.borderZones() < restriction.zones());
    }
  }

  @ParameterizedTest
  @CsvSource({"65536, 1, 64 32 32", "19418, 1, 73 14 19", "96, 12, 12 8 12", "48, 6, 24 12"})
  void aBoxForSoManyZonesPerRankHasLaghossShape(long zones, int ranks, String shape) {
    long[] expected = Text.words(shape).stream().mapToLong(Long::parseLong).toArray();
    MeshPlan plan = MeshPlan.perRank(new double[expected.length], zones, ranks);
    assertArrayEquals(
        expected,
        Arrays.stream(((BoxMesh) plan.base()).cells())
            .map(cells -> cells << plan.levels())
            .toArray());
  }

  @Test
  void theHilbertCurveMovesToANeighbourAtEveryStep() {
    BaseMesh box = new BoxMesh(new long[] {8, 8, 8}, new double[] {1, 1, 1});
    long[] zones = HilbertCurve.sort(box, LongStream.range(0, 512).toArray());
    for (int i = 1; i < zones.length; i++) {
      assertTrue(Set.of(1L, 8L, 64L).contains(Math.abs(zones[i] - zones[i - 1])), "step " + i);
    }
  }
}
