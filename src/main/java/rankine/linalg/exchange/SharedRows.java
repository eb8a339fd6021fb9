package rankine.linalg.exchange;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.device.kernel.HaloPlan;

/**
 * The rows that this rank shares with each neighbour, in an order on which both agree.
 *
 * <p>A node on a periodic seam may have several rows on one rank, its images, which differ only in
 * their positions. The first stands for all in messages.
 *
 * <p>A row whose only rank is this one loops back: it is sent to this rank, and what arrives
 * replaces it.
 */
public final class SharedRows {
  private final Communicator comm;
  final int[] neighbours;

  /** Where each neighbour's entries begin, and where the last one's end. */
  final int[] starts;

  final HaloPlan plan;
  final int[][] images;

  /**
   * Orders the messages by global number.
   *
   * @param sharers as {@link Directory#sharers} returns them
   * @param rowOf this rank's first row for a global number
   * @param images the rows of each node that has several here
   */
  public SharedRows(
      Communicator comm,
      LongObjectHashMap<int[]> sharers,
      LongToIntFunction rowOf,
      int[][] images) {
    this.comm = comm;
    this.images = images;
    long[] numbers = sharers.keys().toArray();
    Arrays.sort(numbers);
    IntIntHashMap counts = new IntIntHashMap();
    for (long number : numbers) {
      for (int rank : sharers.get(number)) {
        if (isSentTo(rank, sharers.get(number))) {
          counts.addTo(rank, 1);
        }
      }
    }
    neighbours = counts.keys().toArray();
    Arrays.sort(neighbours);
    starts = new int[neighbours.length + 1];
    for (int i = 0; i < neighbours.length; i++) {
      starts[i + 1] = starts[i] + counts.get(neighbours[i]);
    }
    int[] next = starts.clone();
    int[] sent = new int[starts[neighbours.length]];
    int terms = Arrays.stream(numbers).mapToInt(number -> sharers.get(number).length).sum();
    plan = new HaloPlan(sent, new int[numbers.length], new int[numbers.length + 1], new int[terms]);
    for (int i = 0, term = 0; i < numbers.length; i++) {
      plan.rows()[i] = rowOf.applyAsInt(numbers[i]);
      for (int rank : sharers.get(numbers[i])) {
        if (!isSentTo(rank, sharers.get(numbers[i]))) {
          plan.terms()[term++] = HaloPlan.OWN;
        } else {
          int entry = next[Arrays.binarySearch(neighbours, rank)]++;
          sent[entry] = plan.rows()[i];
          plan.terms()[term++] = entry;
        }
      }
      plan.starts()[i + 1] = term;
    }
  }

  /**
   * Those among some rows, which all their ranks must list, numbered by their place in that
   * ascending list.
   */
  public SharedRows among(int[] rows) {
    LongObjectHashMap<int[]> sharers = new LongObjectHashMap<>();
    for (int i = 0; i < plan.rows().length; i++) {
      if (Arrays.binarySearch(rows, plan.rows()[i]) >= 0) {
        sharers.put(
            i,
            Arrays.stream(plan.terms(), plan.starts()[i], plan.starts()[i + 1])
                .map(this::rankOf)
                .toArray());
      }
    }
    return new SharedRows(
        comm,
        sharers,
        i -> Arrays.binarySearch(rows, plan.rows()[(int) i]),
        Arrays.stream(images)
            .map(all -> Arrays.stream(all).map(row -> Arrays.binarySearch(rows, row)).toArray())
            .filter(places -> places[0] >= 0)
            .toArray(int[][]::new));
  }

  /** A list of rows below that count, with each replaced by its first image. */
  public int[] firstImages(int[] list, int count) {
    if (images.length == 0) {
      return list;
    }
    int[] firsts = IntStream.range(0, count).toArray();
    for (int[] all : images) {
      Arrays.stream(all).forEach(row -> firsts[row] = all[0]);
    }
    return Arrays.stream(list).map(row -> firsts[row]).toArray();
  }

  /** All that any other rank has too. */
  public BitSet rows() {
    BitSet rows = new BitSet();
    Arrays.stream(plan.rows()).forEach(rows::set);
    return rows;
  }

  private boolean isSentTo(int rank, int[] sharers) {
    return rank != comm.rank() || sharers.length == 1;
  }

  private int rankOf(int term) {
    if (term == HaloPlan.OWN) {
      return comm.rank();
    }
    int found = Arrays.binarySearch(starts, term);
    return neighbours[found >= 0 ? found : -found - 2];
  }

  /**
   * Gives each row that has other copies or images the numbers of all of them, joined in the order
   * of the ranks. Collective, on the host, and meant for set-up.
   */
  public void gather(IntFunction<double[]> own, BiConsumer<Integer, double[]> receiver) {
    IntObjectHashMap<double[]> found = new IntObjectHashMap<>();
    for (int[] all : images) {
      found.put(all[0], Arrays.stream(all).mapToObj(own).flatMapToDouble(Arrays::stream).toArray());
    }
    gatherOverRanks(row -> found.containsKey(row) ? found.get(row) : own.apply(row), found::put);
    for (int[] all : images) {
      Arrays.stream(all).forEach(row -> found.put(row, found.get(all[0])));
    }
    Arrays.stream(found.keys().toArray())
        .sorted()
        .forEach(row -> receiver.accept(row, found.get(row)));
  }

  private void gatherOverRanks(IntFunction<double[]> own, BiConsumer<Integer, double[]> receiver) {
    List<double[]> entries = new ArrayList<>();
    for (double[] message : comm.exchange(neighbours, i -> message(i, own))) {
      for (int at = 0; at < message.length; at += 1 + (int) message[at]) {
        entries.add(Arrays.copyOfRange(message, at + 1, at + 1 + (int) message[at]));
      }
    }
    for (int i = 0; i < plan.rows().length; i++) {
      int row = plan.rows()[i];
      receiver.accept(
          row,
          Arrays.stream(plan.terms(), plan.starts()[i], plan.starts()[i + 1])
              .mapToObj(term -> term == HaloPlan.OWN ? own.apply(row) : entries.get(term))
              .flatMapToDouble(Arrays::stream)
              .toArray());
    }
  }

  /** For each row that goes to a neighbour, the count of its numbers and then those. */
  private double[] message(int neighbour, IntFunction<double[]> own) {
    DoubleArrayList message = new DoubleArrayList();
    for (int entry = starts[neighbour]; entry < starts[neighbour + 1]; entry++) {
      double[] values = own.apply(plan.sent()[entry]);
      message.add(values.length);
      message.add(values);
    }
    return message.toArray();
  }

  /**
   * Folds the copies and images of each row, in the order of their ranks, so that all get one
   * value. Collective, on the host, and meant for set-up.
   */
  public void merge(double[] values, DoubleBinaryOperator fold) {
    for (int[] all : images) {
      for (int k = 1; k < all.length; k++) {
        values[all[0]] = fold.applyAsDouble(values[all[0]], values[all[k]]);
      }
    }
    double[] incoming = new GhostPlan(neighbours, plan.sent(), starts, starts).fetch(comm, values);
    for (int i = 0; i < plan.rows().length; i++) {
      double folded = 0;
      for (int k = plan.starts()[i]; k < plan.starts()[i + 1]; k++) {
        int term = plan.terms()[k];
        double value = term == HaloPlan.OWN ? values[plan.rows()[i]] : incoming[term];
        folded = k == plan.starts()[i] ? value : fold.applyAsDouble(folded, value);
      }
      values[plan.rows()[i]] = folded;
    }
    for (int[] all : images) {
      for (int row : all) {
        values[row] = values[all[0]];
      }
    }
  }

  /** The rows, below that count, of which any rank has marked a copy or an image. Collective. */
  public BitSet union(IntStream marked, int count) {
    byte[] marks = new byte[count];
    marked.forEach(row -> marks[row] = 1);
    mergeBits(marks);
    BitSet found = new BitSet();
    for (int row = 0; row < count; row++) {
      if (marks[row] > 0) {
        found.set(row);
      }
    }
    return found;
  }

  /** Gives every copy of a row the bits of all. Collective. */
  public void mergeBits(byte[] bits) {
    if (comm.size() == 1 && neighbours.length == 0 && images.length == 0) {
      return;
    }
    double[] values = new double[bits.length];
    for (int row = 0; row < bits.length; row++) {
      values[row] = bits[row];
    }
    merge(values, (a, b) -> (int) a | (int) b);
    for (int row = 0; row < bits.length; row++) {
      bits[row] = (byte) values[row];
    }
  }
}
