package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Meeting;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.PairTable;
import rankine.device.cpu.loop.PairTable.Span;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.cpu.loop.Shuffles;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.Projectors;
import rankine.support.threads.ThreadBarrier;

/** All that one thread does in a hooked sweep, on its own {@link Blocks} of rows. */
final class WorkerScripts {
  private final HookPlans plans;
  private final Chunks chunks;
  private final int lanes;
  private final Blocks blocks;
  private final int[] rows;
  private final double[] counted;
  private final Handover handover;
  private final PairTable table = new PairTable();
  private final List<Group> groups = new ArrayList<>();

  /** By part: its first group, and the end of the last. */
  private final int[] partStarts;

  /** While a script is written: the first block that it has not asked the cache for. */
  private int fetched;

  /** By group: what is cleared, projected and finished after it. */
  private final Span[] fixed;

  private final Span[] projected;
  private final Span[] finished;

  /**
   * Batches that move together, with the blocks that they are the first to touch. The spans are for
   * the plans of {@link HookPlans#gather} and {@link HookPlans#scatter}.
   */
  private record Group(
      int from, int to, int firstBlock, int endBlock, Span[] gathers, Span[] scatters) {}

  /**
   * A worker's scripts.
   *
   * @param rows by number: the rank's row, or {@link Blocks#NONE}
   * @param counted for the rows of the shared blocks: whether each counts in this worker's sums
   * @param iterations by the form of the hook: the border, the interior and the completion, between
   *     which Java passes messages; or a single script that holds its own meetings
   */
  record Written(int[] rows, double[] counted, Script enter, Script[][] iterations, Script leave) {}

  /** Numbers the worker's rows, and gives their parts places. */
  WorkerScripts(
      HookPlans plans,
      Chunks chunks,
      int thread,
      Blocks blocks,
      Sharing sharing,
      @Nullable CommonParts common,
      HookedSweep.Rows given) {
    this.plans = plans;
    this.chunks = chunks;
    this.blocks = blocks;
    lanes = chunks.lanes;
    partStarts = new int[chunks.parts.length + 1];
    for (int k = 0; k < chunks.parts.length; k++) {
      listGroups(sharing.cuts[k][thread], sharing.cuts[k][thread + 1]);
      partStarts[k + 1] = groups.size();
    }
    rows = blocks.rows.toArray();
    fixed = take(fixedByGroup());
    projected = take(projectedByGroup(given.projectors()));
    finished = take(finishedByGroup());
    counted = listCounted(sharing, thread, given.diagonal().owned());
    handover = new Handover(plans, sharing, common, thread, blocks, table);
  }

  /** Once all workers are numbered. With a seat, the scripts hold the meetings. */
  Written write(ThreadBarrier.@Nullable Seat seat) {
    UnaryOperator<ScriptBuilder> complete = handover.completion(table);
    Span[] callers = take(callerMoves());
    int[] pairs = table.toArray();
    Script[][] iterations = new Script[plans.before.length][];
    Script completion = seat == null ? complete.apply(new ScriptBuilder()).build(pairs) : null;
    for (int form = 0; form < iterations.length; form++) {
      ScriptBuilder border = new ScriptBuilder().call(plans.spread);
      ScriptBuilder interior = seat == null ? new ScriptBuilder() : border;
      fetched = 0;
      sweep(border, plans.before[form], 0);
      sweep(interior, plans.before[form], 1);
      if (seat == null) {
        iterations[form] = new Script[] {border.build(pairs), interior.build(pairs), completion};
      } else {
        Meeting.meet(border, seat);
        Meeting.sum(complete.apply(border), seat, plans.numbers, plans.components * plans.sums);
        iterations[form] = new Script[] {border.build(pairs)};
      }
    }
    ScriptBuilder enter = new ScriptBuilder();
    int count = plans.components;
    move(enter, plans.enter.plans(), callers, MoveLoops.shifts(count, 0, chunks.stride, 0, lanes));
    ScriptBuilder leave =
        new ScriptBuilder().call(plans.spread).run(plans.result, 0, blocks.count());
    move(leave, plans.leave.plans(), callers, MoveLoops.shifts(count, 0, lanes, 0, chunks.stride));
    return new Written(rows, counted, enter.build(pairs), iterations, leave.build(pairs));
  }

  /** A part's zones, and then the parts of rows that others need. */
  private void sweep(ScriptBuilder script, Plan before, int part) {
    int end = partStarts[part + 1];
    for (int number = partStarts[part]; number < end; number++) {
      int first = groups.get(partStarts[part]).from;
      int batches = groups.get(end - 1).to - first;
      IntConsumer claim =
          batch -> {
            if (part == 0) {
              handover.borderLines.claim(script, batch - first, batches);
            }
            if (end == groups.size()) {
              handover.lastLines.claim(script, batch - first, batches);
            }
          };
      sweep(script, before, groups.get(number), claim);
      fixed[number].run(script, plans.clearFixed);
      projected[number].run(script, plans.project);
      finished[number].run(script, plans.after);
    }
    handover.publish(script, part == 0);
  }

  private Span[] take(IntArrayList[] lists) {
    Span[] spans = new Span[lists.length];
    for (int k = 0; k < spans.length; k++) {
      spans[k] = table.take(lists[k]);
    }
    return spans;
  }

  private void listGroups(int start, int end) {
    int[] nodeRows = chunks.restriction.joinedRows();
    int perBatch = chunks.shape.nodes() * lanes;
    IntArrayList whole = new IntArrayList();
    Shuffles gather = new Shuffles(lanes);
    Shuffles scatter = new Shuffles(lanes);
    for (int from = start, to; from < end; from = to) {
      to = Math.min(end, from + plans.groupDoubles / perBatch);
      int firstBlock = blocks.count();
      for (int place = 0, at = from * perBatch; at < to * perBatch; at += lanes, place += lanes) {
        if (blocks.touch(nodeRows, at, groups.size())) {
          whole.add(place, blocks.placeOfRow(nodeRows[at]));
          continue;
        }
        for (int lane = 0; lane < lanes; lane++) {
          int inBlock = blocks.placeOfRow(nodeRows[at + lane]);
          gather.add(inBlock, place + lane);
          scatter.add(place + lane, inBlock);
        }
      }
      Span wholes = table.take(whole);
      Span[] shuffles = gather.drainApart(table);
      Span[] gathers = {wholes, shuffles[0], shuffles[1]};
      Span[] scatters = {wholes, scatter.drain(table)};
      groups.add(new Group(from, to, firstBlock, blocks.count(), gathers, scatters));
    }
  }

  /** The components that walls hold, by the group after which they are cleared. */
  private IntArrayList[] fixedByGroup() {
    IntArrayList[] lists = PairTable.lists(groups.size());
    for (int number = 0; number < rows.length; number++) {
      int mask = rows[number] == Blocks.NONE ? 0 : chunks.restriction.fixed()[rows[number]];
      for (int c = 0; mask != 0 && c < plans.components; c++) {
        if (((mask >> c) & 1) != 0) {
          lists[blocks.lastGroups.get(number)].add(0, blocks.place(number) + c * lanes);
        }
      }
    }
    return lists;
  }

  /**
   * The rows with a projector, likewise. It is linear, so it acts on each thread's part of a row.
   */
  private IntArrayList[] projectedByGroup(@Nullable Projectors projectors) {
    IntArrayList[] lists = PairTable.lists(groups.size());
    for (int number = 0; projectors != null && number < rows.length; number++) {
      int found = Arrays.binarySearch(projectors.rows(), rows[number]);
      if (found >= 0) {
        lists[blocks.lastGroups.get(number)].add(
            found * plans.components * plans.components, blocks.place(number));
      }
    }
    return lists;
  }

  /** The private blocks by the group that completes them. */
  private IntArrayList[] finishedByGroup() {
    IntArrayList[] lists = PairTable.lists(groups.size());
    for (int block = 0; block < blocks.count(); block++) {
      if (blocks.audience(block) == Sharing.PRIVATE) {
        lists[blocks.lastGroup(block)].add(block * lanes, blocks.start(block));
      }
    }
    return lists;
  }

  private double[] listCounted(Sharing sharing, int thread, int owned) {
    int[] shared = blocks.shared();
    double[] weights = new double[shared.length * lanes];
    for (int at = 0; at < weights.length; at++) {
      int row = rows[shared[at / lanes] * lanes + at % lanes];
      weights[at] = row != Blocks.NONE && row < owned && sharing.order(row, thread) == 0 ? 1 : 0;
    }
    return weights;
  }

  /** Pairs of a row of the caller's vector and its place here: whole blocks, and single rows. */
  private IntArrayList[] callerMoves() {
    IntArrayList[] lists = PairTable.lists(2);
    for (int first = 0; first < rows.length; first += lanes) {
      int run = 0;
      while (run < lanes && rows[first + run] == rows[first] + run) {
        run++;
      }
      for (int number = first; number < first + (run == lanes ? 1 : lanes); number++) {
        if (rows[number] != Blocks.NONE) {
          lists[run == lanes ? 0 : 1].add(rows[number], blocks.place(number));
        }
      }
    }
    return lists;
  }

  private static void move(ScriptBuilder script, List<Plan> moves, Span[] spans, int[] shifts) {
    for (int k = 0; k < spans.length; k++) {
      spans[k].run(script, moves.get(k), shifts);
    }
  }

  private void sweep(ScriptBuilder script, Plan before, Group group, IntConsumer beforeBatch) {
    int count = plans.components;
    int at = plans.group.offset() * lanes;
    script.run(before, group.firstBlock, group.endBlock);
    move(
        script,
        plans.gather,
        group.gathers,
        MoveLoops.shifts(count, 0, lanes, at, plans.groupDoubles));
    fetched = Math.clamp(fetched, group.endBlock, group.endBlock + 4 * plans.fetchedBlocks);
    for (int batch = group.from; batch < group.to; batch++) {
      beforeBatch.accept(batch);
      script
          .seek(ZoneOperatorPlan.DATA, CpuArray.ORIGIN + batch * plans.perZone * lanes)
          .seek(
              ZoneOperatorPlan.FIELD,
              CpuArray.ORIGIN + at + (batch - group.from) * chunks.shape.nodes() * lanes)
          .run(plans.mass, fetched, fetched + 1);
      fetched += plans.fetchedBlocks;
    }
    move(
        script,
        plans.scatter,
        group.scatters,
        MoveLoops.shifts(count, at, plans.groupDoubles, 0, lanes));
  }
}
