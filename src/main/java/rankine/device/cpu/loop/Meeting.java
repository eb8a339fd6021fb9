package rankine.device.cpu.loop;

import static rankine.support.threads.ThreadBarrier.SLOT;

import java.util.function.IntConsumer;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Expr;
import rankine.support.threads.ThreadBarrier;

/**
 * One thread's two meetings at a {@link ThreadBarrier}, inside a script of machine code: a plain
 * one, and later one that sums. Its stores follow each other so closely that no reader takes the
 * line away between them, and it waits for all parts at once. Java takes over only a long wait.
 */
public final class Meeting {
  /** The frame's slots for the barrier's memory, and for {@link #DOUBLES} of the thread's own. */
  private static final int BARRIER = Frame.SLOTS - 1;

  private static final int OWN = Frame.SLOTS - 2;

  /** The sum of all parts' slots, and then the count of the present meetings. */
  public static final int DOUBLES = 2 * SLOT;

  private final ThreadBarrier.Seat seat;
  private final Frame frame;
  private final int own;
  private final IntConsumer longWait;

  /** The processor's clock and the system's after the first run, from which its rate follows. */
  private long firstTicks;

  private long firstNanos;
  private long plainTicks;
  private long sumTicks;

  /** For a frame with {@link #DOUBLES} to spare, from that index of its scratch array on. */
  public Meeting(ThreadBarrier.Seat seat, Frame frame, int own) {
    this.seat = seat;
    this.frame = frame;
    this.own = own;
    frame.bind(BARRIER, seat.memory());
    frame.bindScratch(OWN, own);
    longWait = first -> seat.await(frame.origins[BARRIER] + first, first > 0);
  }

  /** Whether scripts of that width can meet at the barrier by themselves. */
  public static boolean serves(ThreadBarrier barrier, int lanes) {
    return lanes <= Processor.lanes() && barrier.hasSeats();
  }

  /** Adds the first meeting to a script. */
  public static void meet(ScriptBuilder script, ThreadBarrier.Seat seat) {
    arrive(script, seat, 0);
  }

  /** Adds the second, which sums so many values from that index of the scratch array on. */
  public static void sum(ScriptBuilder script, ThreadBarrier.Seat seat, int index, int count) {
    int turn = seat.parts() * SLOT;
    Region values = Region.plain(Frame.SCRATCH).from(index - CpuArray.ORIGIN);
    script.call(copy(values, Region.plain(BARRIER).from(turn + seat.number() * SLOT + 1), count));
    arrive(script, seat, turn);
    script.call(addUp(turn, seat.parts())).call(copy(Region.plain(OWN).from(1), values, count));
  }

  private static void arrive(ScriptBuilder script, ThreadBarrier.Seat seat, int turn) {
    int slot = turn + seat.number() * SLOT;
    script.call(copy(Region.plain(OWN).from(SLOT), Region.plain(BARRIER).from(slot), 1));
    script.await(BARRIER, turn, slot, seat.parts());
  }

  private static Plan copy(Region source, Region target, int count) {
    Plan plan = new Plan(1);
    LoopBuilder loop = plan.loop(1);
    Expr[] values = loop.walk(source, 0).load(0, count, 1);
    loop.walk(target, 0).store(values, 1);
    loop.end();
    return plan;
  }

  /** From zero and in the parts' order, as the barrier itself adds. */
  private static Plan addUp(int turn, int parts) {
    Plan plan = new Plan(Processor.lanes());
    int vectors = SLOT / plan.lanes();
    LoopBuilder clear = plan.loop(1);
    clear.walk(Region.plain(OWN), 0).store(Expr.vector(vectors, _ -> Expr.ZERO), 1);
    clear.end();
    LoopBuilder loop = plan.loop(parts);
    LoopBuilder.Cursor total = loop.walk(Region.plain(OWN), 0);
    LoopBuilder.Cursor slot = loop.walk(Region.plain(BARRIER).from(turn / plan.lanes()), vectors);
    total.store(Expr.vector(vectors, k -> total.load(k).plus(slot.load(k))), 1);
    loop.end();
    return plan;
  }

  /** Runs a script that has both meetings. */
  public void run(Script script) {
    frame.origins[BARRIER] = seat.nextTurns();
    frame.scratch[own + SLOT] = seat.count();
    script.run(frame, longWait);
    if (firstTicks == 0) {
      firstTicks = ticks();
      firstNanos = System.nanoTime();
    } else {
      sumTicks += Math.max(0, frame.origins[Frame.WAITED]);
      plainTicks += Math.max(0, frame.origins[Frame.WAITED + 1]);
    }
  }

  /** Right after a run: tells the barrier's watcher of the short waits since the last call. */
  public void report() {
    if (ticks() > firstTicks) {
      double rate = (double) (System.nanoTime() - firstNanos) / (double) (ticks() - firstTicks);
      seat.waited(Math.round(rate * (double) plainTicks), Math.round(rate * (double) sumTicks));
      plainTicks = 0;
      sumTicks = 0;
    }
  }

  private long ticks() {
    return (long) frame.origins[Frame.TICKS + 1] << Integer.SIZE
        | Integer.toUnsignedLong(frame.origins[Frame.TICKS]);
  }
}
