package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.BitSet;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;

/**
 * The cache lines through which a worker's parts of shared rows pass to other cores, or theirs to
 * it. The loops that move them wait for two or three lines at a time, and a prefetch for none.
 *
 * @param lines their numbers from the slot's origin, ascending
 */
record SharedLines(int slot, int[] lines) {
  /**
   * The lines claimed before a batch, unless that leaves some over. A longer burst is dropped or
   * stalls.
   */
  private static final int BURST = 8;

  /** Those of the entries, of so many doubles, in the first column of some pairs. */
  static SharedLines of(int slot, IntArrayList pairs, int doubles) {
    BitSet lines = new BitSet();
    for (int k = 0; k < pairs.size(); k += 2) {
      lines.set(pairs.get(k) / CpuArray.LINE_DOUBLES);
      lines.set((pairs.get(k) + doubles - 1) / CpuArray.LINE_DOUBLES);
    }
    return new SharedLines(slot, lines.stream().toArray());
  }

  void fetch(ScriptBuilder script) {
    prefetch(script, Script.FETCH, 0, lines.length);
  }

  /**
   * Claims a share before one of so many batches, so that all come just before they are written.
   */
  void claim(ScriptBuilder script, int batch, int batches) {
    int share = Math.max(BURST, Math.ceilDiv(lines.length, batches));
    int end = lines.length - (batches - 1 - batch) * share;
    prefetch(script, Script.CLAIM, Math.max(0, end - share), end);
  }

  private void prefetch(ScriptBuilder script, int word, int from, int to) {
    for (int first = from, next = from; first < to; first = next) {
      while (next < to && lines[next] - lines[first] == next - first) {
        next++;
      }
      script.prefetch(word, slot, lines[first] * CpuArray.LINE_DOUBLES, next - first);
    }
  }
}
