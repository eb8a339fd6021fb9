package rankine.device.cpu.loop;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import rankine.device.cpu.x86.Processor;

/**
 * Joins moves of single doubles into shuffles. AVX-512 fills a vector from any lanes of two others
 * in one instruction and one store, and stores bound these moves. Elsewhere the doubles move one by
 * one. Either way, the moves to one place keep their order.
 *
 * <p>A shuffle takes {@link #PAIRS} pairs of a table: the first source and the target; the second
 * source; and a byte for each of the target's lanes. That byte numbers the sources' sixteen lanes,
 * and is negative if the lane is taken. Vectors start at multiples of their length.
 */
public final class Shuffles {
  public static final int PAIRS = 3;

  private static final int LANES = 8;
  private static final int TAKEN = 0x80;
  private static final int NONE = -1;

  // The places in a shuffle. Until it is listed, its spare one names the one before with its
  // target.
  private static final int FIRST = 0;
  private static final int SECOND = 2;
  private static final int EARLIER = 3;
  private static final int PATTERN = 4;

  private final boolean served;
  private final IntArrayList moves = new IntArrayList();
  private final IntArrayList first = new IntArrayList();
  private final IntArrayList further = new IntArrayList();

  /** By target: where its last shuffle is among the moves. */
  private final IntIntHashMap latest = new IntIntHashMap();

  public Shuffles(int lanes) {
    served = Processor.runsAvx512(lanes);
  }

  public void add(int source, int target) {
    if (!served) {
      moves.add(source, target);
      return;
    }
    int from = source & -LANES;
    int word = PATTERN + target % LANES / Integer.BYTES;
    int shift = target % Integer.BYTES * Byte.SIZE;
    int last = latest.getOrDefault(target & -LANES, NONE);
    int found = NONE;
    int[] all = moves.buffer;
    for (int at = last;
        at != NONE && (all[at + word] >> shift & TAKEN) == 0;
        at = all[at + EARLIER]) {
      if (all[at + FIRST] == from || all[at + SECOND] == from) {
        found = at;
        break;
      }
      found = all[at + SECOND] == all[at + FIRST] ? at : found;
    }
    if (found == NONE) {
      found = moves.size();
      latest.put(target & -LANES, found);
      moves.add(from, target & -LANES, from, last, 0, 0);
      all = moves.buffer;
    }
    boolean isFirst = all[found + FIRST] == from;
    all[found + SECOND] = isFirst ? all[found + SECOND] : from;
    all[found + word] |= (TAKEN + (isFirst ? 0 : LANES) + source % LANES) << shift;
  }

  /** Puts the moves so far into a table. Those that wait for earlier ones come last. */
  public PairTable.Span drain(PairTable table) {
    PairTable.Span[] both = drainApart(table);
    return new PairTable.Span(both[0].from(), both[1].to());
  }

  /** Likewise in two spans: each target's first shuffle, or all pairs; and the other shuffles. */
  public PairTable.Span[] drainApart(PairTable table) {
    if (!served) {
      first.add(moves.buffer, 0, moves.size());
    }
    for (int at = 0; served && at < moves.size(); at += 2 * PAIRS) {
      (moves.get(at + EARLIER) == NONE ? first : further).add(moves.buffer, at, 2 * PAIRS);
    }
    moves.elementsCount = 0;
    latest.clear();
    return new PairTable.Span[] {table.take(first), table.take(further)};
  }
}
