package rankine.comm;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Delivers short records to ranks that do not expect them, as a crystal router does. The ranks are
 * halved again and again, and each trades with one partner in the other half. So a rank sends about
 * log₂ P messages, and holds nothing for each rank, as an all-to-all would.
 */
public final class CrystalRouter {
  /** A record begins with its destination and its length. */
  private static final int HEAD = 2;

  private final Communicator comm;
  private LongArrayList held = new LongArrayList();

  public CrystalRouter(Communicator comm) {
    this.comm = comm;
  }

  /** A rank that all agree on for a key, and that spreads regular keys evenly. */
  public int homeOf(long key) {
    return (int) (((key * 0x9E3779B97F4A7C15L) >>> 33) % comm.size());
  }

  public void add(int destination, long... words) {
    held.add(destination, words.length);
    held.add(words, 0, words.length);
  }

  /** The records that any rank has added for this one since the last delivery. Collective. */
  public List<long[]> deliver() {
    int rank = comm.rank();
    for (int first = 0, end = comm.size(); end - first > 1; ) {
      int middle = (first + end + 1) >>> 1;
      boolean isLow = rank < middle;
      // Where the lower half is longer, its last rank shares a partner with the one before it.
      int partner = isLow ? Math.min(rank + middle - first, end - 1) : rank - middle + first;
      boolean hasTwo = rank == end - 1 && (end - first) % 2 == 1;
      int[] partners = hasTwo ? new int[] {partner, middle - 1} : new int[] {partner};
      long[][] outgoing = new long[partners.length][0];
      outgoing[0] = takeOthers(middle, isLow);
      for (long[] arrived : comm.exchange(partners, outgoing)) {
        held.add(arrived, 0, arrived.length);
      }
      first = isLow ? first : middle;
      end = isLow ? middle : end;
    }
    List<long[]> records = new ArrayList<>();
    for (int at = 0; at < held.size(); at = endOf(at)) {
      records.add(Arrays.copyOfRange(held.buffer, at + HEAD, endOf(at)));
    }
    held = new LongArrayList();
    return records;
  }

  private int endOf(int record) {
    return record + HEAD + (int) held.buffer[record + 1];
  }

  /** Removes the records for the other half. */
  private long[] takeOthers(int middle, boolean isLow) {
    LongArrayList kept = new LongArrayList(held.size());
    LongArrayList others = new LongArrayList();
    for (int at = 0; at < held.size(); at = endOf(at)) {
      boolean goesLow = held.buffer[at] < middle;
      (goesLow == isLow ? kept : others).add(held.buffer, at, endOf(at) - at);
    }
    held = kept;
    return others.toArray();
  }

  /**
   * Sends long messages to ranks that do not expect them. Only the senders' numbers are routed, and
   * the words go straight there. Collective.
   *
   * @param outgoing by rank
   * @return by rank, in order, what each has sent here; nothing from one that was only written to
   */
  public static NavigableMap<Integer, long[]> send(
      Communicator comm, Map<Integer, long[]> outgoing) {
    CrystalRouter router = new CrystalRouter(comm);
    outgoing.keySet().forEach(rank -> router.add(rank, comm.rank()));
    NavigableMap<Integer, long[]> messages = new TreeMap<>(outgoing);
    router.deliver().forEach(sender -> messages.putIfAbsent((int) sender[0], new long[0]));
    int[] peers =
        messages.keySet().stream()
            .mapToInt(rank -> rank)
            .filter(rank -> rank != comm.rank())
            .toArray();
    long[][] incoming =
        comm.exchange(peers, Arrays.stream(peers).mapToObj(messages::get).toArray(long[][]::new));
    for (int i = 0; i < peers.length; i++) {
      messages.put(peers[i], incoming[i]);
    }
    return messages;
  }

  /** Every rank's text, by rank, on rank 0; none elsewhere. Collective. */
  public static List<String> gatherOnFirst(Communicator comm, String text) {
    CrystalRouter router = new CrystalRouter(comm);
    router.add(0, Words.of(comm.rank() + " " + text));
    List<long[]> records = router.deliver();
    String[] texts = new String[records.size()];
    for (long[] record : records) {
      String[] rankAndText = Words.text(record).split(" ", 2);
      texts[Integer.parseInt(rankAndText[0])] = rankAndText[1];
    }
    return List.of(texts);
  }
}
