package rankine.linalg;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import rankine.comm.shared.ThreadWorld;

class MemoryPoolTest {
  @Test
  void ranksOnOneHostShareItsMemoryButNotTheirHeaps() {
    List<MemoryPool> pools =
        ThreadWorld.run(3, comm -> Machines.on("cpu1", 1, comm, MemoryPool::gather)).getLast();
    for (MemoryPool pool : pools) {
      assertEquals(pool.kind() == MemoryPool.Kind.HEAP ? 1 : 3, pool.ranks(), pool.name());
    }
    assertEquals(
        List.of(MemoryPool.Kind.HOST, MemoryPool.Kind.HEAP),
        pools.stream().map(MemoryPool::kind).distinct().toList());
  }

  @Test
  void theMissingAmountCountsEveryRank() {
    double gigabyte = 1 << 30;
    MemoryPool pool = new MemoryPool("host a", MemoryPool.Kind.HOST, 10 * gigabyte, 4);
    assertEquals(
        "it needs 12.0 GB (4 ranks x 3.0 GB) of host a, which has 10.0 GB; 2.0 GB is missing",
        pool.compare(3 * gigabyte));
    assertEquals(0, pool.refunded(gigabyte / 2).missing(3 * gigabyte));
  }
}
