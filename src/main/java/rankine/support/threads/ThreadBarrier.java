package rankine.support.threads;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Where threads that run together wait for each other, in one process or in several. Each writes
 * only its own cache lines, with its values beside its count of barrier, and reads all the others'.
 */
public final class ThreadBarrier {
  /** The most values in a sum. */
  public static final int MOST_VALUES = 15;

  private static final int SLOT = MOST_VALUES + 1;
  private static final int SLOT_BYTES = SLOT * Double.BYTES;

  /** A part that has only arrived at one meeting can be two ahead of another. */
  private static final int TURNS = 4;

  /** Turn by turn, a slot for each part of each process. */
  private final DoubleBuffer slots;

  private final int turnDoubles;
  private final int firstPart;

  /** For each part of this process: its copy of a turn, and then its count of barriers passed. */
  private final double[][] seen;

  private LongSupplier onArrival = () -> 0;
  private LongConsumer onParting = _ -> {};
  private volatile boolean cancelled;

  /** A barrier for so many threads of this process. */
  public ThreadBarrier(int parts) {
    this(
        ByteBuffer.allocateDirect(doubles(parts) * Double.BYTES + SLOT_BYTES)
            .alignedSlice(SLOT_BYTES)
            .order(ByteOrder.nativeOrder())
            .asDoubleBuffer(),
        parts,
        0,
        parts);
  }

  /**
   * A barrier across processes. This one has {@code parts} of all, from {@code firstPart} on, and
   * numbers them from 0.
   *
   * @param slots memory that all processes see, which starts with {@link #doubles} zeros
   */
  public ThreadBarrier(DoubleBuffer slots, int allParts, int firstPart, int parts) {
    this.slots = slots;
    this.firstPart = firstPart;
    turnDoubles = allParts * SLOT;
    seen = new double[parts][turnDoubles + SLOT];
  }

  public static int doubles(int allParts) {
    return TURNS * allParts * SLOT;
  }

  /** Part 0 calls these around each wait, and gives the second what the first returned. */
  public void watch(LongSupplier arrival, LongConsumer parting) {
    onArrival = arrival;
    onParting = parting;
  }

  /** Runs this process's parts on the team. If one throws, those that wait for it here end too. */
  public void hold(Team team, IntConsumer body) {
    if (cancelled) {
      // A failure ends a job of several processes, but a single one may go on.
      slots.put(0, new double[TURNS * turnDoubles]);
      for (double[] own : seen) {
        own[turnDoubles] = 0;
      }
      cancelled = false;
    }
    team.together(
        seen.length,
        part -> {
          try {
            body.accept(part);
          } catch (RuntimeException | Error e) {
            // What follows from another's failure must not hide that one.
            if (!(cancelled && e instanceof CancellationException)) {
              cancelled = true;
              throw e;
            }
          }
        });
  }

  /** Waits until all parts have come this far, and sees what they wrote before. */
  public void meet(int part) {
    reduce(part, seen[part], 0, true);
  }

  /** Meets, and sums the first values over the parts, in their order. */
  public void sum(int part, double[] values, int count) {
    reduce(part, values, count, true);
  }

  /** Meets, and finds the greatest of each of the first values. */
  public void max(int part, double[] values, int count) {
    reduce(part, values, count, false);
  }

  /** Takes part in a meeting without waiting for the others; never twice in a row. */
  public void arrive(int part) {
    arrive(part, seen[part], 0);
  }

  /** Puts the values into the part's slot, and returns where that meeting's turn starts. */
  private int arrive(int part, double[] values, int count) {
    double meeting = ++seen[part][turnDoubles];
    int first = (int) ((long) meeting & (TURNS - 1)) * turnDoubles;
    int own = first + (firstPart + part) * SLOT;
    for (int k = 0; k < count; k++) {
      slots.put(own + 1 + k, values[k]);
    }
    VarHandle.releaseFence();
    slots.put(own, meeting);
    return first;
  }

  private void reduce(int part, double[] values, int count, boolean sums) {
    if (turnDoubles == SLOT) {
      return;
    }
    long arrival = part == 0 ? onArrival.getAsLong() : 0;
    int first = arrive(part, values, count);
    double[] all = seen[part];
    for (long began = 0; !haveCome(first, all[turnDoubles]); began = Spin.pause(began)) {
      // This volatile read also keeps those of the slots in the loop.
      if (cancelled) {
        throw new CancellationException();
      }
    }
    VarHandle.acquireFence();
    if (count > 0) {
      slots.get(first, all, 0, turnDoubles);
      System.arraycopy(all, 1, values, 0, count);
      for (int at = SLOT + 1; at < turnDoubles; at += SLOT) {
        for (int k = 0; k < count; k++) {
          values[k] = sums ? values[k] + all[at + k] : Math.max(values[k], all[at + k]);
        }
      }
    }
    if (part == 0) {
      onParting.accept(arrival);
    }
  }

  /** Looks at every slot, so that only the last to come is still to be fetched. */
  private boolean haveCome(int first, double meeting) {
    double missing = 0;
    for (int at = first; at < first + turnDoubles; at += SLOT) {
      missing += meeting - slots.get(at);
    }
    return missing == 0;
  }
}
