package rankine.linalg.exchange;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.LongToIntFunction;
import rankine.comm.Communicator;
import rankine.device.kernel.HaloPlan;

/** The rows that this rank shares with each neighbour, in an order on which both agree. */
public final class SharedRows {
  private final Communicator comm;
  private final int[] neighbours;

  /** Where each neighbour's entries begin, and where the last one's end. */
  private final int[] starts;

  private final HaloPlan plan;

  /**
   * Orders the messages by global number.
   *
   * @param sharers as {@link Directory#sharers} returns them
   * @param rowOf this rank's row for a global number
   */
  public SharedRows(Communicator comm, LongObjectHashMap<int[]> sharers, LongToIntFunction rowOf) {
    this.comm = comm;
    long[] numbers = sharers.keys().toArray();
    Arrays.sort(numbers);
    IntIntHashMap counts = new IntIntHashMap();
    for (long number : numbers) {
      for (int rank : sharers.get(number)) {
        counts.addTo(rank, 1);
      }
    }
    counts.remove(comm.rank());
    neighbours = counts.keys().toArray();
    Arrays.sort(neighbours);
    starts = new int[neighbours.length + 1];
    for (int i = 0; i < neighbours.length; i++) {
      starts[i + 1] = starts[i] + counts.get(neighbours[i]);
    }
    int[] next = starts.clone();
    int[] sent = new int[starts[neighbours.length]];
    plan =
        new HaloPlan(
            sent,
            new int[numbers.length],
            new int[numbers.length + 1],
            new int[sent.length + numbers.length]);
    for (int i = 0, term = 0; i < numbers.length; i++) {
      plan.rows()[i] = rowOf.applyAsInt(numbers[i]);
      for (int rank : sharers.get(numbers[i])) {
        if (rank == comm.rank()) {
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
    return new SharedRows(comm, sharers, i -> Arrays.binarySearch(rows, plan.rows()[(int) i]));
  }

  /** All that any other rank has too. */
  public BitSet rows() {
    BitSet rows = new BitSet();
    Arrays.stream(plan.rows()).forEach(rows::set);
    return rows;
  }

  private int rankOf(int term) {
    if (term == HaloPlan.OWN) {
      return comm.rank();
    }
    int found = Arrays.binarySearch(starts, term);
    return neighbours[found >= 0 ? found : -found - 2];
  }

  int[] neighbours() {
    return neighbours;
  }

  int[] starts() {
    return starts;
  }

  HaloPlan plan() {
    return plan;
  }

  /**
   * Gives every rank the numbers that all ranks have for each of its shared rows, joined in the
   * order of the ranks. Collective, on the host, and meant for set-up.
   */
  public void gather(IntFunction<double[]> own, BiConsumer<Integer, double[]> receiver) {
    long[][] outgoing = new long[neighbours.length][];
    for (int i = 0; i < neighbours.length; i++) {
      LongArrayList message = new LongArrayList();
      for (int entry = starts[i]; entry < starts[i + 1]; entry++) {
        double[] values = own.apply(plan.sent()[entry]);
        message.add(values.length);
        Arrays.stream(values).forEach(value -> message.add(Double.doubleToRawLongBits(value)));
      }
      outgoing[i] = message.toArray();
    }
    List<double[]> entries = new ArrayList<>();
    for (long[] message : comm.exchange(neighbours, outgoing)) {
      for (int at = 0; at < message.length; at += 1 + (int) message[at]) {
        entries.add(
            Arrays.stream(message, at + 1, at + 1 + (int) message[at])
                .mapToDouble(Double::longBitsToDouble)
                .toArray());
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

  /**
   * Folds the copies of each shared row, in the order of their ranks, so that all get one value.
   * Collective, on the host, and meant for set-up.
   */
  public void merge(double[] values, DoubleBinaryOperator fold) {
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
  }
}
