package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.comm.Communicator.SharedWindow;
import rankine.comm.Placement;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Meeting;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.MoveLoops.End;
import rankine.device.cpu.loop.PairTable;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.cpu.x86.Processor;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.NeighbourExchange;
import rankine.support.Ints;
import rankine.support.threads.Team;
import rankine.support.threads.ThreadBarrier;

/**
 * Each thread works like a small rank: it has its own copy of its rows, and stays in one parallel
 * region for all sweeps. The threads meet twice in a sweep. Those of a host all meet each other,
 * and read each other's parts; the first of each rank passes the parts that go to other hosts.
 * Where ranks cannot share memory, it passes all messages, at two more barriers.
 */
final class CpuHookedSweep implements HookedSweep {
  /** Each thread that writes scripts needs an int for every row of the rank. */
  private static final int MOST_AUTHORS = 8;

  /** The first thread's copying of a value in a message costs as much as so many points. */
  private static final long POINTS_PER_SENT_VALUE = 3;

  private final HookPlans plans;
  private final Chunks chunks;
  private final Team team;
  private final int threads;
  private final int lanes;

  /** Null on a single rank, and where the ranks share a window. */
  private final @Nullable NeighbourExchange exchange;

  /** Whether the ranks share a window on each of several hosts. */
  private final boolean spansHosts;

  /** Between this rank's stretch of the window and other hosts; null if there are none to pass. */
  private final Communicator.@Nullable Messages farMessages;

  private final DeviceVector diagonal;
  private final Worker[] workers;

  /** Sums the threads' parts of the rows that go to other ranks. */
  private final Script fold;

  private final ThreadBarrier barrier;
  private final boolean meetsInScripts;
  private final DoubleArray rankSums;

  CpuHookedSweep(HookPlans plans, Chunks chunks, DoubleArray weights, Rows rows) {
    this.plans = plans;
    this.chunks = chunks;
    team = chunks.team;
    threads = chunks.threads();
    lanes = chunks.lanes;
    diagonal = rows.diagonal();
    NeighbourExchange ranks = rows.exchange();
    HaloPlan halo = ranks == null ? HaloPlan.adding(new int[0], new int[0]) : ranks.plan;
    int[][] cuts = chunks.cuts(POINTS_PER_SENT_VALUE * plans.components * halo.sent().length);
    Window window = ranks == null ? null : join(ranks, cuts);
    SharedWindow sharedWindow = window == null ? null : window.shared;
    farMessages = window == null ? null : window.farMessages;
    spansHosts = window != null && window.spansHosts;
    exchange = window == null ? ranks : null;
    CommonParts common = window == null ? null : window.parts;
    Sharing sharing =
        common != null
            ? common.sharing
            : new Sharing(
                chunks, ranks == null ? chunks.wholeCuts() : cuts, plans.components, halo, null);
    barrier = sharedWindow == null ? new ThreadBarrier(threads) : sharedWindow.barrier();
    meetsInScripts = exchange == null && Meeting.serves(barrier, lanes);
    WorkerScripts.Written[] scripts = writeScripts(sharing, common, rows);
    fold = writeFold(sharing);
    DoubleArray board = new CpuArray(sharing.boardDoubles());
    rankSums = new CpuArray((long) plans.components * plans.sums);
    workers = new Worker[threads];
    team.together(
        threads,
        thread -> {
          workers[thread] = new Worker(thread, scripts[thread], weights, board);
          if (rows.projectors() != null) {
            workers[thread].frame.bind(HookPlans.PROJECTORS, rows.projectors().entries(), 0);
          }
          if (sharedWindow != null) {
            workers[thread].frame.bind(HookPlans.OUTGOING, sharedWindow.memory());
          }
        });
  }

  /** How this rank works in its host's common memory. */
  private record Window(
      SharedWindow shared,
      CommonParts parts,
      boolean spansHosts,
      Communicator.@Nullable Messages farMessages) {}

  /**
   * Null if the ranks cannot work in common memory. Collective.
   *
   * @param cuts those that set an interior apart, which hides the messages between hosts
   */
  private @Nullable Window join(NeighbourExchange ranks, int[][] cuts) {
    Placement placement = ranks.comm.placement();
    boolean several = placement.hostCount() > 1;
    CommonParts parts =
        new CommonParts(
            ranks, placement, chunks, several ? cuts : chunks.wholeCuts(), plans.components);
    // The Vector API's loops work on arrays alone, so a rank that uses them asks for too much.
    int doubles =
        parts.agreeOn(lanes) && lanes <= Processor.lanes() ? parts.doubles() : Integer.MAX_VALUE;
    return ranks
        .comm
        .sharedWindow(threads, doubles)
        .map(shared -> new Window(shared, parts, several, parts.settle(shared)))
        .orElse(null);
  }

  /** All threads' parts need their places before any thread can list its sums. */
  private WorkerScripts.Written[] writeScripts(
      Sharing sharing, @Nullable CommonParts common, Rows rows) {
    WorkerScripts[] scripts = new WorkerScripts[threads];
    int authors = Math.min(threads, MOST_AUTHORS);
    team.run(
        authors,
        author -> {
          int[] numbers = new int[diagonal.rows()];
          Arrays.fill(numbers, Blocks.NONE);
          for (int thread = author; thread < threads; thread += authors) {
            Blocks blocks = new Blocks(lanes, plans.components, numbers, sharing, thread);
            scripts[thread] =
                new WorkerScripts(plans, chunks, thread, blocks, sharing, common, rows);
            blocks.release();
          }
        });
    if (common != null) {
      common.learnPlaces();
    }
    WorkerScripts.Written[] written = new WorkerScripts.Written[threads];
    team.run(
        threads,
        thread ->
            written[thread] = scripts[thread].write(meetsInScripts ? barrier.seat(thread) : null));
    return written;
  }

  private Script writeFold(Sharing sharing) {
    IntArrayList[] lists = sharing.folds();
    PairTable table = new PairTable();
    ScriptBuilder script = new ScriptBuilder();
    for (int k = 0; k < lists.length; k++) {
      table
          .take(lists[k])
          .run(
              script,
              MoveLoops.of(
                  k == 0 ? MoveLoops.Kind.COPY : MoveLoops.Kind.ADD,
                  1,
                  plans.components,
                  new End(HookPlans.BOARD, 0),
                  new End(HookPlans.OUTGOING, 1)),
              MoveLoops.shifts(plans.components, 0, lanes, 0, 1));
    }
    return script.build(table.toArray());
  }

  @Override
  public void renew() {
    team.together(threads, thread -> workers[thread].copyDiagonal());
  }

  @Override
  public int recurrences() {
    return threads;
  }

  @Override
  public void iterate(DeviceVector b, DeviceVector x, List<? extends Recurrence> recurrences) {
    barrier.hold(team, thread -> workers[thread].iterate(b, x, recurrences.get(thread)));
  }

  private final class Worker {
    private final int thread;
    private final Frame frame;
    private final WorkerScripts.Written scripts;

    /** Null where Java holds the meetings. */
    private final @Nullable Meeting meeting;

    /** Where the diagonal lies in the frame, before the vectors. */
    private final int first;

    private final double[] sums = new double[(int) rankSums.length()];
    private final double[] scalars = new double[plans.components * plans.hooks.scalars()];

    Worker(int thread, WorkerScripts.Written scripts, DoubleArray weights, DoubleArray board) {
      this.thread = thread;
      this.scripts = scripts;
      int[] rows = scripts.rows();
      // An odd count of lines keeps the vectors out of each other's cache sets.
      int length = Ints.roundUp(rows.length, 8) | 8;
      int vectors = plans.hooks.vectors();
      int spare = CpuArray.ORIGIN + Ints.roundUp(plans.mass.scratchDoubles(), 8);
      first = spare + Meeting.DOUBLES;
      frame =
          new Frame(
              first + (1 + (long) vectors * plans.components) * length + scripts.counted().length);
      frame.bindScratch(HookPlans.DIAGONAL, first);
      copyDiagonal();
      int next = first + length;
      for (int vector = 0; vector < vectors; vector++, next += plans.components * length) {
        frame.bindScratch(HookPlans.FIRST_VECTOR + vector, next);
      }
      frame.bindScratch(HookPlans.COUNTED, next);
      System.arraycopy(scripts.counted(), 0, frame.scratch, next, scripts.counted().length);
      frame.bind(HookPlans.BOARD, board, 0);
      frame.bind(ZoneOperatorPlan.DATA, weights, 0);
      frame.bindScratch(ZoneOperatorPlan.FIELD, CpuArray.ORIGIN);
      if (exchange != null) {
        frame.bind(HookPlans.OUTGOING, exchange.outgoing(), 0);
        frame.bind(HookPlans.INCOMING, exchange.incoming(), 0);
      }
      meeting = meetsInScripts ? new Meeting(barrier.seat(thread), frame, spare) : null;
    }

    void copyDiagonal() {
      double[] entries = CpuArray.of(diagonal.data());
      int[] rows = scripts.rows();
      for (int number = 0; number < rows.length; number++) {
        frame.scratch[first + number] =
            rows[number] == Blocks.NONE ? 0 : entries[CpuArray.ORIGIN + rows[number]];
      }
    }

    void iterate(DeviceVector b, DeviceVector x, Recurrence recurrence) {
      frame.bind(HookPlans.CALLER, chunks.data(b, plans.components), 0);
      scripts.enter().run(frame);
      for (int form = 0; form != DONE; ) {
        if (meeting == null) {
          sweep(scripts.iterations()[form]);
          sum();
        } else {
          meeting.run(scripts.iterations()[form][0]);
          System.arraycopy(frame.scratch, plans.numbers, sums, 0, sums.length);
        }
        form = recurrence.next(sums, scalars);
        System.arraycopy(scalars, 0, frame.scratch, plans.numbers, scalars.length);
      }
      if (meeting != null) {
        meeting.report();
      }
      // Every copy of a shared row writes the same bits.
      frame.bind(HookPlans.CALLER, chunks.data(x, plans.components), 0);
      scripts.leave().run(frame);
    }

    private void sweep(Script[] pieces) {
      pieces[0].run(frame);
      if (exchange != null && thread == 0) {
        barrier.meet(thread);
        fold.run(frame);
        exchange.send();
      } else if (farMessages != null && thread == 0) {
        barrier.meetOwn(thread);
        farMessages.start();
      } else if (exchange != null || spansHosts) {
        barrier.arrive(thread);
      }
      pieces[1].run(frame);
      if (exchange != null && thread == 0) {
        exchange.await();
      } else if (farMessages != null && thread == 0) {
        farMessages.finish();
      }
      barrier.meet(thread);
      pieces[2].run(frame);
    }

    private void sum() {
      System.arraycopy(frame.scratch, plans.numbers, sums, 0, sums.length);
      barrier.sum(thread, sums, sums.length);
      if (exchange != null) {
        if (thread == 0) {
          rankSums.write(0, sums, sums.length);
          exchange.transport.sum(rankSums, 0, sums.length);
        }
        barrier.meet(thread);
        rankSums.read(0, sums, sums.length);
      }
    }
  }
}
