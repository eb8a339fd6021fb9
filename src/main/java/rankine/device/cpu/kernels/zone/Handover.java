package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.PairTable;
import rankine.device.cpu.loop.PairTable.Span;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.cpu.loop.Shuffles;
import rankine.device.kernel.HaloPlan;

/**
 * How one worker hands on its parts of shared rows, and adds up those of all workers: by rank, and
 * within a rank by thread. All copies of a row then get the same bits. Each list here has pairs of
 * a place in a buffer and one in the worker's output.
 */
final class Handover {
  private final HookPlans plans;
  private final Sharing sharing;
  private final @Nullable CommonParts common;
  private final int thread;
  private final Blocks blocks;

  /** Single rows to the messages, and then blocks to their areas, by who reads them. */
  private final Span toMessages;

  private final Span toRanks;
  private final Span toFold;
  private final Span toThreads;

  /** The cache lines that it writes after the border, and after all zones. */
  final SharedLines borderLines;

  final SharedLines lastLines;

  /**
   * The places of a row's parts, in their order.
   *
   * @param own which of them is this worker's; negative for a row that loops back
   */
  record Parts(int[] places, int own) {
    /** A sum of two terms does not depend on their order, so the worker's own can stay in place. */
    boolean isPair() {
      return places.length == 2 && own >= 0;
    }
  }

  /** Gives the worker's blocks their places in the areas. */
  Handover(
      HookPlans plans,
      Sharing sharing,
      @Nullable CommonParts common,
      int thread,
      Blocks blocks,
      PairTable table) {
    this.plans = plans;
    this.sharing = sharing;
    this.common = common;
    this.thread = thread;
    this.blocks = blocks;
    IntArrayList sent = new IntArrayList();
    IntArrayList ranks = new IntArrayList();
    IntArrayList fold = new IntArrayList();
    IntArrayList threads = new IntArrayList();
    BitSet inWindow = new BitSet();
    BitSet onBoard = new BitSet();
    for (int block : blocks.shared()) {
      int audience = blocks.audience(block);
      if (audience == Sharing.SENT) {
        listSent(block, sent, inWindow);
        continue;
      }
      int place =
          sharing.place(
              thread, audience, blocks.rowsOf(block), common == null ? 0 : common.start());
      boolean crosses = sharing.isInWindow(audience);
      (crosses ? ranks : audience == Sharing.FOLDED ? fold : threads)
          .add(place, blocks.start(block));
      if (audience != Sharing.FOLDED) {
        SharedLines.mark(crosses ? inWindow : onBoard, place, plans.components * plans.lanes);
      }
    }
    borderLines = SharedLines.of(HookPlans.OUTGOING, inWindow);
    lastLines = SharedLines.of(HookPlans.BOARD, onBoard);
    toMessages = table.take(sent);
    toRanks = table.take(ranks);
    toFold = table.take(fold);
    toThreads = table.take(threads);
  }

  private void listSent(int block, IntArrayList pairs, BitSet inWindow) {
    int[] rows = blocks.rowsOf(block);
    for (int lane = 0; lane < rows.length; lane++) {
      for (int entry : sharing.terms(rows[lane])) {
        if (entry != HaloPlan.OWN && common == null) {
          pairs.add(entry * plans.components, blocks.start(block) + lane);
        } else if (entry != HaloPlan.OWN && common != null) {
          int place = common.ownPlaces(entry)[sharing.order(rows[lane], thread)];
          pairs.add(place, blocks.start(block) + lane);
          SharedLines.mark(inWindow, place, plans.components);
        }
      }
    }
  }

  /** Leaves the parts that other ranks need, or those that other threads need. */
  void publish(ScriptBuilder script, boolean afterBorder) {
    int lanes = plans.lanes;
    int[] shifts = MoveLoops.shifts(plans.components, 0, lanes, 0, lanes);
    if (afterBorder) {
      toMessages.run(
          script,
          plans.fromOutput(1, HookPlans.OUTGOING),
          MoveLoops.shifts(plans.components, 0, lanes, 0, 1));
      toRanks.run(script, plans.fromOutput(lanes, HookPlans.OUTGOING), shifts);
    }
    (afterBorder ? toFold : toThreads)
        .run(script, plans.fromOutput(lanes, HookPlans.BOARD), shifts);
  }

  /**
   * Once all workers have their places: what adds to a script the completion of the shared rows,
   * the hook after them, and the worker's sums.
   */
  UnaryOperator<ScriptBuilder> completion(PairTable table) {
    Sums sums = new Sums();
    IntArrayList shared = new IntArrayList();
    for (int block : blocks.shared()) {
      sums.list(block);
      shared.add(block * plans.lanes, blocks.start(block));
    }
    List<Step> steps = sums.steps(table);
    Span finished = table.take(shared);
    SharedLines inWindow = SharedLines.of(HookPlans.OUTGOING, sums.windowLines);
    SharedLines onBoard = SharedLines.of(HookPlans.BOARD, sums.boardLines);
    return script -> {
      inWindow.fetch(script);
      onBoard.fetch(script);
      for (Step step : steps) {
        step.pairs.run(script, step.plan, step.shifts);
      }
      finished.run(script, plans.afterShared, -finished.from() * plans.lanes);
      return script.call(plans.sumLanes);
    };
  }

  private record Step(Span pairs, Plan plan, int[] shifts) {}

  /** The moves that complete the shared rows. */
  private final class Sums {
    private final IntArrayList clearedBlocks = new IntArrayList();
    private final Shuffles fromBoard = new Shuffles(plans.lanes);
    private final Shuffles fromWindow = new Shuffles(plans.lanes);

    // Single rows with their components side by side, in the order in which they are added.
    private final IntArrayList clearedRows = new IntArrayList();
    private final IntArrayList fromLowerRanks = new IntArrayList();
    private final IntArrayList fromOutgoing = new IntArrayList();
    private final IntArrayList fromHigherRanks = new IntArrayList();

    private final BitSet boardLines = new BitSet();
    private final BitSet windowLines = new BitSet();

    void list(int block) {
      int audience = blocks.audience(block);
      int[] rows = blocks.rowsOf(block);
      int count = rows.length;
      if (audience == Sharing.SENT || audience == Sharing.FOLDED) {
        for (int lane = 0; lane < count; lane++) {
          listRow(rows[lane], blocks.start(block) + lane);
        }
        return;
      }
      Parts[] parts = new Parts[count];
      for (int lane = 0; lane < count; lane++) {
        parts[lane] =
            common != null && sharing.isInWindow(audience)
                ? common.parts(rows[lane], thread)
                : new Parts(sharing.places(rows[lane]), sharing.order(rows[lane], thread));
      }
      listBlock(parts, blocks.start(block), sharing.isInWindow(audience));
    }

    /** Term after term, for all rows at once. */
    private void listBlock(Parts[] parts, int start, boolean inWindow) {
      boolean pairs = true;
      int terms = 0;
      for (Parts row : parts) {
        pairs &= row.isPair();
        terms = Math.max(terms, row.places.length);
      }
      if (!pairs) {
        clearedBlocks.add(0, start);
      }
      for (int term = 0; term < terms; term++) {
        for (int lane = 0; lane < parts.length; lane++) {
          int[] places = parts[lane].places;
          boolean isOwn = term == parts[lane].own;
          if (term < places.length && !(pairs && isOwn)) {
            (inWindow ? fromWindow : fromBoard).add(places[term], start + lane);
          }
          if (term < places.length && !isOwn) {
            SharedLines.mark(
                inWindow ? windowLines : boardLines,
                places[term] & -plans.lanes,
                plans.components * plans.lanes);
          }
        }
      }
    }

    private void listRow(int row, int place) {
      if (common == null) {
        listMessages(sharing.terms(row), sharing.parts(row) == 1, place);
        return;
      }
      Parts parts = common.parts(row, thread);
      if (!parts.isPair()) {
        clearedRows.add(0, place);
      }
      for (int k = 0; k < parts.places.length; k++) {
        if (!parts.isPair() || k != parts.own) {
          fromOutgoing.add(parts.places[k], place);
          SharedLines.mark(windowLines, parts.places[k], plans.components);
        }
      }
    }

    /** A row has the same entries in the outgoing messages as in the incoming ones. */
    private void listMessages(int[] terms, boolean alone, int place) {
      IntArrayList list = fromLowerRanks;
      int anyEntry = 0;
      for (int entry : terms) {
        if (entry == HaloPlan.OWN) {
          list = fromHigherRanks;
        } else {
          anyEntry = entry * plans.components;
          list.add(anyEntry, place);
        }
      }
      // A row that loops back has the one term, which replaces it.
      if (terms.length == 1) {
        clearedRows.add(0, place);
      } else if (!alone || terms.length > 2) {
        clearedRows.add(0, place);
        fromOutgoing.add(anyEntry, place);
      }
    }

    List<Step> steps(PairTable table) {
      int count = plans.components;
      int lanes = plans.lanes;
      int[] ofBlocks = MoveLoops.shifts(count, 0, lanes, 0, lanes);
      int[] ofRows = MoveLoops.shifts(count, 0, 1, 0, lanes);
      Plan fromIncoming = plans.addRows(HookPlans.INCOMING);
      return List.of(
          new Step(table.take(clearedBlocks), plans.clear(lanes, count), ofBlocks),
          new Step(fromWindow.drain(table), plans.addBlocks(HookPlans.OUTGOING), ofBlocks),
          new Step(fromBoard.drain(table), plans.addBlocks(HookPlans.BOARD), ofBlocks),
          new Step(table.take(clearedRows), plans.clear(1, count), ofRows),
          new Step(table.take(fromLowerRanks), fromIncoming, ofRows),
          new Step(table.take(fromOutgoing), plans.addRows(HookPlans.OUTGOING), ofRows),
          new Step(table.take(fromHigherRanks), fromIncoming, ofRows));
    }
  }
}
