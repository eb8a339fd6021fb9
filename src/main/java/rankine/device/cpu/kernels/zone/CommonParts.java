package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.NeighbourExchange;
import rankine.support.Ints;

/**
 * Where the parts of the rows that cross ranks lie in the window, which all ranks of a host see.
 * Every thread with such a row reads them there, so nothing is sent or copied within the host.
 *
 * <p>A row that another host has too lies in no area. Each of its entries has a place for each of
 * its threads, with the components side by side. The places for a neighbour on another host lie
 * together, and MPI sends them as they are, into places that stand for that neighbour's.
 */
final class CommonParts {
  final Sharing sharing;

  private final NeighbourExchange exchange;
  private final int[] sent;
  private final int components;
  private final int doubles;

  /** By entry: the number of its neighbour, or {@link Blocks#NONE} for one on another host. */
  private final int[] readers;

  /** By entry of a row in no area: its first place, and that at which another host's parts come. */
  private final int[] own;

  private final int[] received;

  /** By entry: where the neighbour's parts start in {@link #theirPlaces}. */
  private final int[] theirStarts;

  /** The neighbours on other hosts, by their place among all. */
  private final int[] far;

  /** For each of those, where the places to send begin, and then those to receive; and the end. */
  private final int[] messageStarts;

  private int[] theirPlaces = {};
  private int start;

  /** The neighbours must do the same. */
  CommonParts(
      NeighbourExchange exchange,
      Placement placement,
      Chunks chunks,
      int[][] cuts,
      int components) {
    this.exchange = exchange;
    this.components = components;
    sent = exchange.plan.sent();
    int host = placement.hostOf(exchange.comm.rank());
    int[] neighbours = exchange.neighbours;
    far =
        IntStream.range(0, neighbours.length)
            .filter(i -> placement.hostOf(neighbours[i]) != host)
            .toArray();
    readers = new int[sent.length];
    for (int i = 0; i < neighbours.length; i++) {
      int reader = Arrays.binarySearch(far, i) < 0 ? i : Blocks.NONE;
      Arrays.fill(readers, exchange.starts[i], exchange.starts[i + 1], reader);
    }
    sharing = new Sharing(chunks, cuts, components, exchange.plan, readers);
    int[] theirCounts = trade(entry -> new int[] {sharing.parts(sent[entry])});
    theirStarts = new int[sent.length + 1];
    for (int entry = 0; entry < sent.length; entry++) {
      theirStarts[entry + 1] = theirStarts[entry] + theirCounts[entry];
    }
    own = new int[sent.length];
    received = new int[sent.length];
    messageStarts = new int[2 * far.length + 1];
    doubles = layOut(theirCounts);
  }

  /** Puts the messages after the areas, and then the other entries of their rows. */
  private int layOut(int[] theirCounts) {
    int next = sharing.windowDoubles();
    for (int k = 0; k < 2 * far.length; k++) {
      messageStarts[k] = next;
      for (int entry = exchange.starts[far[k / 2]];
          entry < exchange.starts[far[k / 2] + 1];
          entry++) {
        (k % 2 == 0 ? own : received)[entry] = next;
        next += components * (k % 2 == 0 ? sharing.parts(sent[entry]) : theirCounts[entry]);
      }
      next = Ints.roundUp(next, CpuArray.LINE_DOUBLES);
    }
    messageStarts[2 * far.length] = next;
    for (int entry = 0; entry < sent.length && far.length > 0; entry++) {
      if (readers[entry] != Blocks.NONE && sharing.isSent(sent[entry])) {
        own[entry] = next;
        next += components * sharing.parts(sent[entry]);
      }
    }
    return next;
  }

  /** The neighbours' numbers for all entries, in a row. */
  private int[] trade(IntFunction<int[]> ofEntry) {
    long[][] outgoing = new long[exchange.neighbours.length][];
    for (int i = 0; i < outgoing.length; i++) {
      LongArrayList numbers = new LongArrayList();
      for (int entry = exchange.starts[i]; entry < exchange.starts[i + 1]; entry++) {
        for (int number : ofEntry.apply(entry)) {
          numbers.add(number);
        }
      }
      outgoing[i] = numbers.toArray();
    }
    IntArrayList all = new IntArrayList();
    for (long[] numbers : exchange.comm.exchange(exchange.neighbours, outgoing)) {
      for (long number : numbers) {
        all.add((int) number);
      }
    }
    return all.toArray();
  }

  /** Whether this host's neighbours have blocks of so many rows too. They must ask the same. */
  boolean agreeOn(int lanes) {
    long[][] told = new long[exchange.neighbours.length][];
    Arrays.fill(told, new long[] {lanes});
    long[][] theirs = exchange.comm.exchange(exchange.neighbours, told);
    return IntStream.range(0, theirs.length)
        .allMatch(i -> theirs[i][0] == lanes || Arrays.binarySearch(far, i) >= 0);
  }

  /** What this rank needs. */
  int doubles() {
    return doubles;
  }

  /** Where this rank's stretch of the window starts. */
  int start() {
    return start;
  }

  /**
   * Takes this rank's stretch of the window.
   *
   * @return the messages to and from other hosts; null if this rank has no neighbour there
   */
  Communicator.@Nullable Messages settle(Communicator.SharedWindow window) {
    start = window.start();
    if (far.length == 0) {
      return null;
    }
    MemorySegment[][] ways = new MemorySegment[2][far.length];
    for (int k = 0; k < 2 * far.length; k++) {
      ways[k % 2][k / 2] =
          window
              .memory()
              .asSlice(
                  (long) Double.BYTES * (start + messageStarts[k]),
                  (long) Double.BYTES * (messageStarts[k + 1] - messageStarts[k]));
    }
    return exchange.open(
        Arrays.stream(far).map(i -> exchange.neighbours[i]).toArray(), ways[0], ways[1]);
  }

  /** Once all blocks have their places: learns those of the neighbours, which must do the same. */
  void learnPlaces() {
    theirPlaces = trade(this::ownPlaces);
    for (int entry = 0; entry < sent.length; entry++) {
      for (int k = theirStarts[entry];
          readers[entry] == Blocks.NONE && k < theirStarts[entry + 1];
          k++) {
        theirPlaces[k] = start + received[entry] + (k - theirStarts[entry]) * components;
      }
    }
  }

  /** Those at which this rank's threads leave their parts for an entry. */
  int[] ownPlaces(int entry) {
    int[] places = sharing.places(sent[entry]);
    for (int k = 0; k < places.length && sharing.isSent(sent[entry]); k++) {
      places[k] = start + own[entry] + k * components;
    }
    return places;
  }

  /** A row's parts on all ranks. */
  Handover.Parts parts(int row, int thread) {
    int[] terms = sharing.terms(row);
    IntArrayList places = new IntArrayList(terms.length);
    int ownPart = Blocks.NONE;
    for (int entry : terms) {
      if (entry == HaloPlan.OWN) {
        ownPart = places.size() + sharing.order(row, thread);
        places.add(ownPlaces(terms[terms[0] == HaloPlan.OWN ? 1 : 0]));
      } else {
        places.add(theirPlaces, theirStarts[entry], theirStarts[entry + 1] - theirStarts[entry]);
      }
    }
    return new Handover.Parts(places.toArray(), ownPart);
  }
}
