package rankine.cli.solve;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rankine.cli.Run;
import rankine.cli.machine.RankMap;
import rankine.comm.Placement;
import rankine.comm.shared.ThreadWorld;
import rankine.linalg.Machines;
import rankine.linalg.MemoryPool;
import rankine.support.Text;
import rankine.support.host.Host;

class SizingTest {
  private static final String HUGE = "-p 6 -ok 4 -ot 3 -m data/square01_quad.mesh -rs 4 -rp 7";
  private static final double GB = 1 << 30;

  private static Job job(String line, int ranks) {
    return Job.of(SolveCommand.parser().parse(Run.split(line)), ranks, Machines.SILENT);
  }

  @Test
  void aDryRunCountsExactlyAtAnySize() {
    String out = Run.of("--dry-run " + HUGE).succeeded().out();
    assertTrue(
        out.contains("velocity) dofs: 536936450") && out.contains("energy dofs: 268435456"), out);
    out = Run.of("--dry-run --ranks 1000000 -d cuda -rs 10 -rp 20").succeeded().out();
    assertTrue(
        out.contains(
            "dofs: "
                + BigInteger.ONE
                    .shiftLeft(32)
                    .add(BigInteger.ONE)
                    .pow(3)
                    .multiply(BigInteger.valueOf(3))),
        out);
  }

  @Test
  void aRunThatCannotFitIsRefusedWithTheFigures() {
    Run.of(HUGE + " -rp 10")
        .failed(1, "does not fit", "it needs", "which has", "is missing", "ranks would do");
  }

  @Test
  void ranksThatShareMemoryAreCountedAndTheAdviceIsTheLeastThatFits() {
    List<MemoryPool> alone = List.of(new MemoryPool("GPU 0", MemoryPool.Kind.DEVICE, 40 * GB, 1));
    List<MemoryPool> shared = List.of(new MemoryPool("GPU 0", MemoryPool.Kind.DEVICE, 40 * GB, 4));
    assertEquals(Optional.empty(), job(HUGE + " -d cuda", 4).memoryCheck(alone).complaint());
    Matcher advice =
        Pattern.compile("4 ranks x .* (\\d+) ranks would do")
            .matcher(job(HUGE + " -d cuda", 4).memoryCheck(shared).complaint().orElseThrow());
    assertTrue(advice.find());
    int ranks = Integer.parseInt(advice.group(1));
    assertEquals(Optional.empty(), job(HUGE + " -d cuda", ranks).memoryCheck(shared).complaint());
    assertTrue(job(HUGE + " -d cuda", ranks - 1).memoryCheck(shared).complaint().isPresent());
  }

  private static List<RankMap.Entry> cluster(int hosts, int ranksPerHost, int gpusPerHost) {
    return IntStream.range(0, hosts * ranksPerHost)
        .mapToObj(
            rank ->
                new RankMap.Entry(
                    rank,
                    "node" + rank / ranksPerHost,
                    1,
                    0,
                    "GPU-" + rank / ranksPerHost + "-" + rank % gpusPerHost))
        .toList();
  }

  @Test
  void sharingIsToldByUuidAndNotByNumber() {
    assertEquals(Optional.empty(), RankMap.sharing(cluster(2, 4, 4)));
    assertTrue(
        RankMap.sharing(cluster(2, 4, 2))
            .orElseThrow()
            .startsWith("ranks 0, 2 share one GPU on node0"));
  }

  @Test
  void theFirstCrowdedRankIsNamed() {
    Placement placement =
        new Placement(
            Text.words("a a b b"), Stream.of("0", "1", "0", "0").map(Host::parseList).toList());
    String warning =
        ThreadWorld.run(4, comm -> RankMap.crowding(comm, placement, 1)).getFirst().orElseThrow();
    assertTrue(warning.startsWith("cores are oversubscribed on b: rank 2"), warning);
  }

  @Test
  void theMapOfAThousandRanksIsShort() {
    List<String> lines = RankMap.describe(cluster(250, 4, 4));
    assertEquals(
        "In use: 1000 ranks on 250 hosts, 1000 threads in all, 1000 GPUs", lines.getFirst());
    assertEquals("   ranks 4-7 -> node1 -> GPU 0 0 0 0 (4 distinct)", lines.get(2));
    assertEquals(10, lines.size());
  }
}
