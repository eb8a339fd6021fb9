package rankine.support.threads;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where threads that run together wait for each other, in one process or in several. Each writes
 * only its own cache lines, with its values beside its count of meetings, and reads all the
 * others'. With a {@link Relay}, or very many processes, only the first part reads them, and the
 * others read its result.
 */
public final class ThreadBarrier {
  /** Takes a result of all parts further, as to other hosts. The very first part calls it. */
  @FunctionalInterface
  public interface Relay {
    void combine(double[] values, int count, boolean sums);
  }

  /** Part 0 of a process tells it of each wait. */
  public interface Watcher {
    /** Returns what {@link #parted} is to be given. */
    long arrived(boolean reduces);

    void parted(long arrival, boolean reduces);

    /** Adds waits that the part has timed itself, in nanoseconds. */
    void waited(long inMeetings, long inSums);
  }

  /**
   * For a part that writes and reads the slots itself. Its meetings come in pairs, in two turns
   * that lie side by side; both have the same count. The barrier then holds no other meetings.
   */
  public final class Seat {
    private final int part;

    private Seat(int part) {
      this.part = part;
    }

    public MemorySegment memory() {
      return MemorySegment.ofBuffer(slots);
    }

    /** Those of all processes. */
    public int parts() {
      return turnDoubles / SLOT;
    }

    /** This part's place among them. */
    public int number() {
      return firstPart + part;
    }

    /** Counts a pair of meetings, and returns where its turns start. */
    public int nextTurns() {
      return turn(2 * ++seen[part][turnDoubles]);
    }

    public double count() {
      return seen[part][turnDoubles];
    }

    /** Waits for all slots of the turn that starts there. */
    public void await(int first, boolean reduces) {
      Watcher told = part == 0 ? watcher : null;
      long arrival = told == null ? 0 : told.arrived(reduces);
      ThreadBarrier.this.await(first, first + turnDoubles, count());
      if (told != null) {
        told.parted(arrival, reduces);
      }
    }

    /** See {@link Watcher#waited}. */
    public void waited(long inMeetings, long inSums) {
      if (part == 0 && watcher != null) {
        watcher.waited(inMeetings, inSums);
      }
    }
  }

  /** With more processes, only the first part reads all slots, as P² reads lose to two steps. */
  private static final int MOST_READERS = 64;

  /** The most values in a sum. */
  public static final int MOST_VALUES = 15;

  /** The doubles in a part's slot: its count of meetings, and then its values. */
  public static final int SLOT = MOST_VALUES + 1;

  private static final int SLOT_BYTES = SLOT * Double.BYTES;

  /** A part that has only arrived at one meeting can be two ahead of another. */
  private static final int TURNS = 4;

  /** Turn by turn, a slot for each part of each process; and then a result for each turn. */
  private final DoubleBuffer slots;

  private final int turnDoubles;
  private final int firstPart;

  /** By part of this process: its copy of a turn, and then its count of meetings. */
  private final double[][] seen;

  private @Nullable Watcher watcher;
  private LongConsumer onLongWait = _ -> {};
  private @Nullable Relay relay;

  /** Whether meetings without values also wait for the first part's word alone. */
  private boolean crowded;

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
    return TURNS * (allParts + 1) * SLOT;
  }

  /** Whether there are several parts, and all read all slots at every meeting. */
  public boolean hasSeats() {
    return turnDoubles > SLOT && relay == null && !crowded;
  }

  public Seat seat(int part) {
    return new Seat(part);
  }

  public void watch(Watcher given) {
    watcher = given;
  }

  /** A part that has waited long calls this again and again, with the nanoseconds so far. */
  public ThreadBarrier onLongWait(LongConsumer action) {
    onLongWait = action;
    return this;
  }

  /**
   * Fits the barrier to the processes that use it, all of which must say the same.
   *
   * @param further what the first part does with each result; null if it is complete
   */
  public ThreadBarrier across(int processes, @Nullable Relay further) {
    crowded = processes > MOST_READERS;
    relay = further;
    return this;
  }

  /** Runs this process's parts on the team. If one throws, those that wait for it here end too. */
  public void hold(Team team, IntConsumer body) {
    if (cancelled) {
      // A failure ends a job of several processes, but a single one may go on.
      slots.put(0, new double[TURNS * (turnDoubles + SLOT)]);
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

  /** Takes part in a meeting, and waits only for this process's parts; never twice in a row. */
  public void meetOwn(int part) {
    int first = arrive(part, seen[part], 0) + firstPart * SLOT;
    await(first, first + seen.length * SLOT, seen[part][turnDoubles]);
  }

  /** Puts the values into the part's slot, and returns where that meeting's turn starts. */
  private int arrive(int part, double[] values, int count) {
    double meeting = ++seen[part][turnDoubles];
    int first = turn(meeting);
    int own = first + (firstPart + part) * SLOT;
    for (int k = 0; k < count; k++) {
      slots.put(own + 1 + k, values[k]);
    }
    VarHandle.releaseFence();
    slots.put(own, meeting);
    return first;
  }

  private int turn(double meeting) {
    return (int) ((long) meeting & (TURNS - 1)) * turnDoubles;
  }

  private void reduce(int part, double[] values, int count, boolean sums) {
    Relay further = count > 0 ? relay : null;
    if (turnDoubles == SLOT && further == null) {
      return;
    }
    Watcher told = part == 0 ? watcher : null;
    long arrival = told == null ? 0 : told.arrived(count > 0);
    if (further != null || crowded) {
      throughFirst(part, values, count, sums, further);
    } else {
      collect(arrive(part, values, count), seen[part], values, count, sums);
    }
    if (told != null) {
      told.parted(arrival, count > 0);
    }
  }

  /** A meeting at which only the very first part reads all slots. */
  private void throughFirst(
      int part, double[] values, int count, boolean sums, @Nullable Relay further) {
    int first = arrive(part, values, count);
    double meeting = seen[part][turnDoubles];
    int result = TURNS * turnDoubles + first / turnDoubles * SLOT;
    if (firstPart + part == 0) {
      collect(first, seen[part], values, count, sums);
      if (further != null) {
        further.combine(values, count, sums);
      }
      slots.put(result + 1, values, 0, count);
      VarHandle.releaseFence();
      slots.put(result, meeting);
    } else {
      await(result, result + SLOT, meeting);
      slots.get(result + 1, values, 0, count);
    }
  }

  /** Waits for all parts, and combines their values in their order. */
  private void collect(int first, double[] all, double[] values, int count, boolean sums) {
    await(first, first + turnDoubles, all[turnDoubles]);
    if (count > 0) {
      slots.get(first, all, 0, turnDoubles);
      for (int k = 0, end = turnDoubles; k < count; k++) {
        double result = sums ? 0 : Double.NEGATIVE_INFINITY;
        for (int at = 1 + k; at < end; at += SLOT) {
          result = sums ? result + all[at] : Math.max(result, all[at]);
        }
        values[k] = result;
      }
    }
  }

  private void await(int from, int to, double meeting) {
    for (long began = 0; !haveCome(from, to, meeting); began = Spin.pause(began, onLongWait)) {
      // This volatile read also keeps those of the slots in the loop.
      if (cancelled) {
        throw new CancellationException();
      }
    }
    VarHandle.acquireFence();
  }

  /** Looks at every slot, so that only the last to come is still to be fetched. */
  private boolean haveCome(int from, int to, double meeting) {
    double missing = 0;
    for (int at = from; at < to; at += SLOT) {
      missing += meeting - slots.get(at);
    }
    return missing == 0;
  }
}
