package rankine.device.cpu.loop;

import static rankine.support.threads.ThreadBarrier.SLOT;

import java.lang.foreign.MemorySegment;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Expr;
import rankine.support.threads.ThreadBarrier;

/**
 * One thread's side of a {@link ThreadBarrier} as machine code. Its stores follow each other so
 * closely that no reader takes the line away between them, and it waits for all slots at once.
 */
public final class Meeting implements ThreadBarrier.Shortcut {
  private static final int OWN = 1;
  private static final int ALL = 2;

  /** The scratch array holds the slot to publish, and then the sum of all slots. */
  private final Frame frame = new Frame(2 * SLOT);

  private final Script meet;
  private final Script sum;

  private Meeting(MemorySegment slots, Script meet, Script sum) {
    this.meet = meet;
    this.sum = sum;
    frame.bind(OWN, slots);
    frame.bind(ALL, slots);
  }

  /** Gives the barrier's threads these shortcuts, if machine code runs here. */
  public static void shorten(ThreadBarrier barrier) {
    int parts = barrier.allParts();
    if (Processor.lanes() > 0 && parts > 1) {
      Plan flag = publish(0, 1);
      Script meet = new ScriptBuilder().call(flag).await(ALL, OWN, parts).build();
      Script sum =
          new ScriptBuilder()
              .call(publish(1, SLOT))
              .call(flag)
              .await(ALL, OWN, parts)
              .call(addUp(parts))
              .build();
      barrier.shorten(slots -> new Meeting(slots, meet, sum));
    }
  }

  private static Plan publish(int from, int to) {
    Plan plan = new Plan(1);
    LoopBuilder loop = plan.loop(1);
    Expr[] values = loop.walk(Region.plain(Frame.SCRATCH), 0).load(from, to - from, 1);
    loop.walk(Region.plain(OWN).from(from), 0).store(values, 1);
    loop.end();
    return plan;
  }

  /** From zero and in the parts' order, as the barrier itself adds. */
  private static Plan addUp(int parts) {
    Plan plan = new Plan(Processor.lanes());
    int vectors = SLOT / plan.lanes();
    Region totals = Region.plain(Frame.SCRATCH).from(vectors);
    LoopBuilder clear = plan.loop(1);
    clear.walk(totals, 0).store(Expr.vector(vectors, _ -> Expr.ZERO), 1);
    clear.end();
    LoopBuilder loop = plan.loop(parts);
    LoopBuilder.Cursor total = loop.walk(totals, 0);
    LoopBuilder.Cursor slot = loop.walk(Region.plain(ALL), vectors);
    total.store(Expr.vector(vectors, k -> total.load(k).plus(slot.load(k))), 1);
    loop.end();
    return plan;
  }

  @Override
  public boolean meet(int first, int own, double meeting, double[] values, int count) {
    frame.origins[OWN] = own;
    frame.origins[ALL] = first;
    frame.scratch[CpuArray.ORIGIN] = meeting;
    System.arraycopy(values, 0, frame.scratch, CpuArray.ORIGIN + 1, count);
    (count == 0 ? meet : sum).run(frame);
    boolean met = frame.origins[Frame.TO] > 0;
    if (met) {
      System.arraycopy(frame.scratch, CpuArray.ORIGIN + SLOT + 1, values, 0, count);
    }
    return met;
  }
}
