package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import org.jspecify.annotations.Nullable;
import rankine.device.Batching;
import rankine.device.kernel.PassKernels;

/** The indices of a pass on a CPU, and the table by which generated loops gather through them. */
final class Places implements PassKernels.Indices {
  final int[] values;
  private @Nullable Moves moves;

  /**
   * The table begins with two starts for each batch and one for the end, which count its pairs:
   * that of the batch's whole SIMD vectors, and that of its single doubles. A pair is an item's
   * place in the batch, and its index. The padding has none.
   *
   * @param end one more than the largest index
   */
  record Moves(int[] table, int end) {}

  Places(int[] values) {
    this.values = values;
  }

  static Places of(PassKernels.Indices indices) {
    return (Places) indices;
  }

  /** For so many zones with so many places each. It is made at the first call. */
  Moves moves(Batching batching, int zones, int perZone) {
    if (values.length != batching.length(zones, perZone)) {
      throw new IllegalArgumentException("a pass needs " + perZone + " places for each zone");
    }
    if (moves == null) {
      moves = list(batching.lanes(), zones, perZone * batching.lanes());
    }
    return moves;
  }

  private Moves list(int lanes, int zones, int perBatch) {
    int batches = values.length / perBatch;
    IntArrayList table = new IntArrayList();
    table.resize(2 * batches + 2);
    IntArrayList loose = new IntArrayList();
    int end = 0;
    for (int batch = 0; batch < batches; batch++) {
      int live = Math.min(lanes, zones - batch * lanes);
      table.set(2 * batch, table.size() / 2);
      for (int item = 0; item < perBatch; item += lanes) {
        end = Math.max(end, sort(batch * perBatch + item, item, lanes, live, table, loose));
      }
      table.set(2 * batch + 1, table.size() / 2);
      table.add(loose.buffer, 0, loose.size());
      loose.elementsCount = 0;
    }
    table.set(2 * batches, table.size() / 2);
    return new Moves(table.toArray(), end);
  }

  /** Lists the moves of one item of a batch, and returns where its indices end. */
  private int sort(int at, int item, int lanes, int live, IntArrayList packed, IntArrayList loose) {
    int run = 0;
    while (run < live && values[at + run] == values[at] + run) {
      run++;
    }
    int end = values[at] + run;
    for (int lane = 0; lane < (run == lanes ? 1 : live); lane++) {
      if (values[at + lane] < 0) {
        throw new IllegalArgumentException("a pass has a negative place");
      }
      (run == lanes ? packed : loose).add(item + lane, values[at + lane]);
      end = Math.max(end, values[at + lane] + 1);
    }
    return end;
  }
}
