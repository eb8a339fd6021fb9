package rankine.device.cpu.loop;

import com.carrotsearch.hppc.IntArrayList;

/** The table by which a script's loops jump, made of lists of pairs. */
public final class PairTable {
  private final IntArrayList pairs = new IntArrayList();

  /** The pairs from {@code from} up to {@code to}. */
  public record Span(int from, int to) {
    public void run(ScriptBuilder script, Plan plan, int... shifts) {
      script.run(plan, from, to, shifts);
    }
  }

  /** Appends the list's pairs, and empties it. */
  public Span take(IntArrayList list) {
    int from = pairs.size() / 2;
    pairs.add(list.buffer, 0, list.size());
    list.elementsCount = 0;
    return new Span(from, pairs.size() / 2);
  }

  public int[] toArray() {
    return pairs.toArray();
  }

  public static IntArrayList[] lists(int count) {
    IntArrayList[] lists = new IntArrayList[count];
    for (int k = 0; k < count; k++) {
      lists[k] = new IntArrayList();
    }
    return lists;
  }
}
