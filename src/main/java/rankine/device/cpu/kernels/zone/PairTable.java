package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.ScriptBuilder;

/** The table by which a script's loops jump, made of lists of pairs. */
final class PairTable {
  private final IntArrayList pairs = new IntArrayList();

  /** The pairs from {@code from} up to {@code to}. */
  record Span(int from, int to) {
    void run(ScriptBuilder script, Plan plan, int... shifts) {
      script.run(plan, from, to, shifts);
    }
  }

  /** Appends the list's pairs, and empties it. */
  Span take(IntArrayList list) {
    int from = pairs.size() / 2;
    pairs.add(list.buffer, 0, list.size());
    list.elementsCount = 0;
    return new Span(from, pairs.size() / 2);
  }

  int[] toArray() {
    return pairs.toArray();
  }

  static IntArrayList[] lists(int count) {
    IntArrayList[] lists = new IntArrayList[count];
    for (int k = 0; k < count; k++) {
      lists[k] = new IntArrayList();
    }
    return lists;
  }
}
