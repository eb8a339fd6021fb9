package rankine.device.cpu.kernels.zone;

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

  static SharedLines of(int slot, BitSet lines) {
    return new SharedLines(slot, lines.stream().toArray());
  }

  /** Adds to a set the lines of so many doubles from a place on. */
  static void mark(BitSet lines, int place, int doubles) {
    lines.set(place / CpuArray.LINE_DOUBLES, (place + doubles - 1) / CpuArray.LINE_DOUBLES + 1);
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
