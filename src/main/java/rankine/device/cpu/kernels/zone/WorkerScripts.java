package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.loop.PairTable;
import rankine.device.cpu.loop.PairTable.Span;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.Projectors;

/** All that one thread does in a hooked sweep, on its own {@link Blocks} of rows. */
final class WorkerScripts {
  /** By part and by the form of the hook: the zones, and then the parts that others need. */
  final Script[][] sweeps;

  /** Completes the shared rows, and evaluates the hook after them. */
  final Script completion;

  final Script enter;
  final Script leave;

  /** By number: the rank's row, or {@link Blocks#NONE}. */
  final int[] rows;

  /** For the rows of the shared blocks: whether each counts in this worker's sums. */
  final double[] counted;

  private final HookPlans plans;
  private final Chunks chunks;
  private final int lanes;

  /** Batches that move together, with the blocks that they are the first to touch. */
  private record Group(int from, int to, int firstBlock, int endBlock, Span packed, Span loose) {}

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
    lanes = chunks.lanes;
    PairTable table = new PairTable();
    List<Group> groups = new ArrayList<>();
    int[] partStarts = new int[chunks.parts.length + 1];
    for (int k = 0; k < chunks.parts.length; k++) {
      listGroups(sharing.cuts[k][thread], sharing.cuts[k][thread + 1], blocks, table, groups);
      partStarts[k + 1] = groups.size();
    }
    rows = blocks.rows.toArray();
    Span[] fixed = take(table, fixedByGroup(blocks, groups.size()));
    Span[] projected = take(table, projectedByGroup(blocks, groups.size(), given.projectors()));
    Span[] finished = take(table, finishedByGroup(blocks, groups.size()));
    counted = listCounted(blocks, sharing, thread, given.diagonal().owned());
    IntArrayList[] moves = sharing.steps(thread, blocks, common);
    SharedLines[] written =
        lines(moves, Sharing.BORDER_TO_OUTGOING, Sharing.TO_BOARD, common != null);
    SharedLines[] read = lines(moves, Sharing.FROM_OUTGOING, Sharing.FROM_BOARD, common != null);
    Span[] steps = take(table, moves);
    Span[] callers = take(table, callerMoves(blocks));
    int[] pairs = table.toArray();

    sweeps = new Script[chunks.parts.length][plans.before.length];
    Plan project = plans.project();
    Plan clear = plans.toOutput(Kind.CLEAR, 1, HookPlans.BOARD);
    for (int k = 0; k < sweeps.length * plans.before.length; k++) {
      int part = k / plans.before.length;
      ScriptBuilder script = new ScriptBuilder();
      if (part == 0) {
        script.call(plans.spread);
      }
      int first = sharing.cuts[part][thread];
      int batches = sharing.cuts[part][thread + 1] - first;
      boolean isLast = partStarts[part + 1] == groups.size();
      IntConsumer claim =
          batch -> {
            if (part == 0) {
              written[0].claim(script, batch - first, batches);
            }
            if (isLast) {
              written[1].claim(script, batch - first, batches);
            }
          };
      for (int number = partStarts[part]; number < partStarts[part + 1]; number++) {
        sweep(script, plans.before[k % plans.before.length], groups.get(number), claim);
        fixed[number].run(script, clear);
        projected[number].run(script, project);
        finished[number].run(script, plans.after);
      }
      publish(script, steps, part == 0);
      sweeps[part][k % plans.before.length] = script.build(pairs);
    }
    completion = complete(steps, finished[groups.size()], read).build(pairs);
    int[] shifts = MoveLoops.shifts(plans.components, 0, chunks.stride, 0, lanes);
    enter = move(new ScriptBuilder(), plans.enter, callers[0], callers[1], shifts).build(pairs);
    shifts = MoveLoops.shifts(plans.components, 0, lanes, 0, chunks.stride);
    ScriptBuilder result =
        new ScriptBuilder().call(plans.spread).run(plans.result, 0, blocks.count());
    leave = move(result, plans.leave, callers[0], callers[1], shifts).build(pairs);
  }

  /** Those of a step in the ranks' window, if there is one, and of a step on the threads' board. */
  private SharedLines[] lines(IntArrayList[] moves, int inWindow, int onBoard, boolean hasWindow) {
    return new SharedLines[] {
      SharedLines.of(
          HookPlans.OUTGOING, hasWindow ? moves[inWindow] : new IntArrayList(), plans.components),
      SharedLines.of(HookPlans.BOARD, moves[onBoard], plans.components)
    };
  }

  private static Span[] take(PairTable table, IntArrayList[] lists) {
    Span[] spans = new Span[lists.length];
    for (int k = 0; k < spans.length; k++) {
      spans[k] = table.take(lists[k]);
    }
    return spans;
  }

  private void listGroups(int start, int end, Blocks blocks, PairTable table, List<Group> groups) {
    int[] nodeRows = chunks.restriction.joinedRows();
    int perBatch = chunks.shape.nodes() * lanes;
    IntArrayList packed = new IntArrayList();
    IntArrayList loose = new IntArrayList();
    for (int from = start, to; from < end; from = to) {
      to = Math.min(end, from + plans.groupDoubles / perBatch);
      int firstBlock = blocks.count();
      for (int place = 0, at = from * perBatch; at < to * perBatch; at += lanes, place += lanes) {
        boolean whole = blocks.touch(nodeRows, at, groups.size());
        for (int lane = 0; lane < (whole ? 1 : lanes); lane++) {
          (whole ? packed : loose).add(place + lane, blocks.placeOfRow(nodeRows[at + lane]));
        }
      }
      groups.add(
          new Group(from, to, firstBlock, blocks.count(), table.take(packed), table.take(loose)));
    }
  }

  /** The components that walls hold, by the group after which they are cleared. */
  private IntArrayList[] fixedByGroup(Blocks blocks, int groups) {
    IntArrayList[] lists = PairTable.lists(groups);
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
  private IntArrayList[] projectedByGroup(
      Blocks blocks, int groups, @Nullable Projectors projectors) {
    IntArrayList[] lists = PairTable.lists(groups);
    for (int number = 0; projectors != null && number < rows.length; number++) {
      int found = Arrays.binarySearch(projectors.rows(), rows[number]);
      if (found >= 0) {
        lists[blocks.lastGroups.get(number)].add(
            found * plans.components * plans.components, blocks.place(number));
      }
    }
    return lists;
  }

  /** The blocks by the group that completes them; the shared ones come after the last. */
  private IntArrayList[] finishedByGroup(Blocks blocks, int groups) {
    IntArrayList[] lists = PairTable.lists(groups + 1);
    for (int block = 0; block < blocks.count(); block++) {
      int group = blocks.shared.get(block) ? groups : blocks.lastGroup(block);
      lists[group].add(block * lanes, blocks.place(block * lanes));
    }
    return lists;
  }

  private double[] listCounted(Blocks blocks, Sharing sharing, int thread, int owned) {
    double[] weights = new double[blocks.shared.cardinality() * lanes];
    for (int block = -1, at = 0; at < weights.length; at++) {
      block = at % lanes == 0 ? blocks.shared.nextSetBit(block + 1) : block;
      int row = rows[block * lanes + at % lanes];
      weights[at] = row != Blocks.NONE && row < owned && sharing.isFirst(row, thread) ? 1 : 0;
    }
    return weights;
  }

  /** Pairs of a row of the caller's vector and its place here: whole blocks, and single rows. */
  private IntArrayList[] callerMoves(Blocks blocks) {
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

  private static ScriptBuilder move(
      ScriptBuilder script, ZoneMoves moves, Span packed, Span loose, int[] shifts) {
    packed.run(script, moves.packed(), shifts);
    loose.run(script, moves.loose(), shifts);
    return script;
  }

  private void sweep(ScriptBuilder script, Plan before, Group group, IntConsumer beforeBatch) {
    int count = plans.components;
    int at = plans.group.offset() * lanes;
    script.run(before, group.firstBlock, group.endBlock);
    move(
        script,
        plans.gather,
        group.packed,
        group.loose,
        MoveLoops.shifts(count, 0, lanes, at, plans.groupDoubles));
    for (int batch = group.from; batch < group.to; batch++) {
      beforeBatch.accept(batch);
      script
          .seek(ZoneOperatorPlan.DATA, CpuArray.ORIGIN + batch * plans.perZone * lanes)
          .seek(
              ZoneOperatorPlan.FIELD,
              CpuArray.ORIGIN + at + (batch - group.from) * chunks.shape.nodes() * lanes)
          .call(plans.mass);
    }
    move(
        script,
        plans.scatter,
        group.packed,
        group.loose,
        MoveLoops.shifts(count, at, plans.groupDoubles, 0, lanes));
  }

  private void publish(ScriptBuilder script, Span[] steps, boolean afterBorder) {
    int[] shifts = MoveLoops.shifts(plans.components, 0, lanes, 0, 1);
    if (afterBorder) {
      steps[Sharing.BORDER_TO_OUTGOING].run(script, plans.fromOutput(HookPlans.OUTGOING), shifts);
    }
    Span toBoard = afterBorder ? steps[Sharing.BORDER_TO_BOARD] : steps[Sharing.TO_BOARD];
    toBoard.run(script, plans.fromOutput(HookPlans.BOARD), shifts);
  }

  private ScriptBuilder complete(Span[] steps, Span sharedBlocks, SharedLines[] read) {
    ScriptBuilder script = new ScriptBuilder();
    for (SharedLines lines : read) {
      lines.fetch(script);
    }
    int[] shifts = MoveLoops.shifts(plans.components, 0, 1, 0, lanes);
    ObjIntConsumer<Span> add =
        (step, source) ->
            step.run(script, plans.toOutput(Kind.ADD, plans.components, source), shifts);
    steps[Sharing.CLEAR].run(
        script, plans.toOutput(Kind.CLEAR, plans.components, HookPlans.BOARD), shifts);
    add.accept(steps[Sharing.FROM_LOWER_RANKS], HookPlans.INCOMING);
    add.accept(steps[Sharing.FROM_OUTGOING], HookPlans.OUTGOING);
    add.accept(steps[Sharing.FROM_BOARD], HookPlans.BOARD);
    add.accept(steps[Sharing.FROM_HIGHER_RANKS], HookPlans.INCOMING);
    sharedBlocks.run(script, plans.afterShared, -sharedBlocks.from() * lanes);
    return script.call(plans.sumLanes);
  }
}
