package rankine.cli.study;

import java.util.List;
import java.util.Optional;
import rankine.bench.RankNeeds;
import rankine.device.cpu.loop.CpuArray;
import rankine.hydro.setup.MemoryCheck;
import rankine.linalg.Machine;
import rankine.linalg.MemoryPool;

/** Refuses a scaling study that does not fit, before anything large is allocated. */
final class StudyMemory {
  /** What the JVM needs beside the arrays. */
  private static final double RESERVE = 64 << 20;

  private StudyMemory() {}

  /** Collective: if any rank is short, all refuse with its figures. */
  static void refuseIfShort(Machine machine, RankNeeds needs, String remedy) {
    MemoryCheck.refuseTogether(
        machine.comm(),
        shortage(MemoryPool.gather(machine), needs).map(figures -> figures + ". " + remedy));
  }

  private static Optional<String> shortage(List<MemoryPool> pools, RankNeeds needs) {
    for (MemoryPool pool : pools) {
      double each =
          switch (pool.kind()) {
            case DEVICE -> needs.device();
            case HOST -> needs.heap() + needs.outside() + RESERVE;
            case HEAP -> needs.heap() + RESERVE;
          };
      if (pool.missing(each) > 0) {
        return Optional.of(pool.compare(each));
      }
    }
    double indexShare = needs.longestArray() / CpuArray.MAX_LENGTH;
    return indexShare > 1 ? Optional.of(MemoryCheck.tooLong(indexShare)) : Optional.empty();
  }
}
