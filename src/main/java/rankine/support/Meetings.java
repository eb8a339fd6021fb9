package rankine.support;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;

/**
 * Where threads that run together wait for each other. Each writes only its own cache lines, with
 * its values beside its count of meetings, and reads all the others'.
 */
public final class Meetings {
  /** The most values in a sum. */
  public static final int MOST_VALUES = 31;

  private static final int SLOT = MOST_VALUES + 1;

  /** Past the array's header, this index starts a cache line. */
  private static final int FIRST = 14;

  /** A part that has only arrived at one meeting can be two ahead of another. */
  private static final int TURNS = 4;

  private final int parts;

  /** For each part, slots that it uses in turn. */
  private final double[] slots;

  /** By part, on lines of their own: the meetings so far. */
  private final long[] counts;

  private volatile boolean cancelled;

  public Meetings(int parts) {
    this.parts = parts;
    slots = new double[FIRST + (TURNS * parts + 1) * SLOT];
    counts = new long[FIRST + parts * SLOT];
  }

  /** Runs the parts on the team's threads. If one throws, those that wait for it end too. */
  public void hold(Team team, IntConsumer body) {
    if (cancelled) {
      Arrays.fill(slots, 0);
      Arrays.fill(counts, 0);
      cancelled = false;
    }
    team.together(
        parts,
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
    sum(part, slots, 0);
  }

  /** Meets, and sums the first values over the parts, in their order. */
  public void sum(int part, double[] values, int count) {
    if (parts == 1) {
      return;
    }
    int first = arrive(part, values, count);
    int end = first + parts * SLOT;
    long meeting = counts[FIRST + part * SLOT];
    for (long began = 0; !haveCome(first, end, (double) meeting); began = Spin.pause(began)) {
      // This volatile read also keeps those of the slots in the loop.
      if (cancelled) {
        throw new CancellationException();
      }
    }
    VarHandle.acquireFence();
    for (int at = first + 1; at < end && count > 0; at += SLOT) {
      for (int k = 0; k < count; k++) {
        values[k] += slots[at + k];
      }
    }
  }

  /** Takes part in a meeting without waiting for the others; never twice in a row. */
  public void arrive(int part) {
    arrive(part, slots, 0);
  }

  /** Moves the values to the part's slot, and returns where that meeting's slots start. */
  private int arrive(int part, double[] values, int count) {
    long meeting = ++counts[FIRST + part * SLOT];
    int first = FIRST + (int) (meeting & (TURNS - 1)) * parts * SLOT;
    for (int k = 0; k < count; k++) {
      slots[first + part * SLOT + 1 + k] = values[k];
      values[k] = 0;
    }
    VarHandle.releaseFence();
    slots[first + part * SLOT] = (double) meeting;
    return first;
  }

  /** Looks at every slot, so that only the last to come is still to be fetched. */
  private boolean haveCome(int first, int end, double meeting) {
    double missing = 0;
    for (int at = first; at < end; at += SLOT) {
      missing += meeting - slots[at];
    }
    return missing == 0;
  }
}
