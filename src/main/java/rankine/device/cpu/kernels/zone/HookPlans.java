package rankine.device.cpu.kernels.zone;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.MoveLoops.End;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.cpu.loop.Shuffles;
import rankine.device.expr.Expr;
import rankine.device.kernel.RowHooks;
import rankine.device.kernel.ZoneShape;
import rankine.support.threads.ThreadBarrier;

/**
 * The loops of a mass operator with {@link RowHooks}. Its work vectors are made of blocks: a SIMD
 * vector of rows for each component in turn.
 */
final class HookPlans {
  /** The caller's b or x. */
  static final int CALLER = ZoneOperatorPlan.PRODUCT;

  static final int DIAGONAL = CALLER + 1;

  /** 1 for a shared row that counts in this worker's sums, and else 0. */
  static final int COUNTED = CALLER + 2;

  /** Where the threads of a rank leave their parts of shared rows. */
  static final int BOARD = CALLER + 3;

  static final int OUTGOING = CALLER + 4;
  static final int INCOMING = CALLER + 5;
  static final int PROJECTORS = CALLER + 6;
  static final int FIRST_VECTOR = CALLER + 7;

  private static final int OUTPUT = FIRST_VECTOR + RowHooks.OUTPUT;
  private static final int BLOCKS_AHEAD = 12;

  /** Work vectors of fewer doubles stay in a core's second-level cache. */
  private static final long CACHED_DOUBLES = 1 << 15;

  final RowHooks hooks;
  final int lanes;
  final int components;
  final int sums;
  final int perZone;

  /** The doubles between the components of a group of batches. */
  final int groupDoubles;

  /** The operator fetches so many blocks, from the start of the frame's range on. */
  final int fetchedBlocks;

  final Plan mass;
  final Region group;

  /** The index in the scratch array at which a sweep leaves its sums, and finds its scalars. */
  final int numbers;

  /** Adds up the lanes of the totals, and clears them. */
  final Plan sumLanes;

  /** Gives each scalar to all lanes. */
  final Plan spread;

  final Plan[] before;
  final Plan after;
  final Plan afterShared;
  final Plan result;
  final Plan clearFixed;
  final Plan project;

  /** For whole blocks, for each node's first shuffle, and for its further ones. */
  final List<Plan> gather;

  /** For whole blocks, and for shuffles. */
  final List<Plan> scatter;

  final ZoneMoves enter;
  final ZoneMoves leave;

  private final Region scalars;
  private final Region totals;

  /** Plans a zone operator for all components. */
  @FunctionalInterface
  interface Operator {
    /**
     * With so many vectors between the components.
     *
     * @param longest is given the loop with the most arithmetic, before that ends
     */
    Plan plan(int stride, Consumer<LoopBuilder> longest);
  }

  /** Plans the sweep of an operator that reads so many numbers for each zone. */
  HookPlans(RowHooks hooks, Chunks chunks, int components, int perZone, Operator operator) {
    this.perZone = perZone;
    this.hooks = hooks;
    ZoneShape shape = chunks.shape;
    lanes = chunks.lanes;
    int rows = chunks.restriction.fixed().length;
    boolean cached = (long) rows * components * hooks.vectors() < CACHED_DOUBLES * chunks.threads();
    fetchedBlocks = cached ? 0 : Math.ceilDiv(rows, Math.max(1, chunks.restriction.zones()));
    this.components = components;
    Expr[] blank = new Expr[hooks.vectors()];
    Arrays.fill(blank, Expr.ZERO);
    sums = hooks.after(blank, Expr.ZERO).length;
    if (components * sums > ThreadBarrier.MOST_VALUES) {
      throw new IllegalArgumentException("the hooks have more sums than threads can exchange");
    }
    int groupVectors = CpuRestriction.groupSize(shape, lanes) * shape.nodes();
    groupDoubles = groupVectors * lanes;
    mass = operator.plan(groupVectors, this::fetchRows);
    scalars = mass.scratch(components * hooks.scalars());
    totals = mass.scratch(components * sums);
    Region single = mass.scratch(Math.ceilDiv(components * Math.max(sums, hooks.scalars()), lanes));
    numbers = single.scratchIndex(0, lanes);
    sumLanes = acrossLanes(totals, single, components * sums, true);
    spread = acrossLanes(scalars, single, components * hooks.scalars(), false);
    group = mass.scratch(components * groupVectors);
    before = new Plan[hooks.forms()];
    Arrays.setAll(before, this::before);
    after = after(false);
    afterShared = after(true);
    result = before(-1);
    clearFixed = clear(1, 1);
    project = project();
    // The hook before them has fetched the rows.
    End input = new End(FIRST_VECTOR + RowHooks.INPUT, 1);
    End zones = new End(Frame.SCRATCH, 1);
    End rowsFirst = new End(input.slot(), 0);
    gather =
        List.of(
            MoveLoops.of(Kind.COPY, lanes, components, input, ZoneMoves.ZONES),
            MoveLoops.shuffling(Kind.COPY, lanes, components, rowsFirst, zones),
            MoveLoops.shuffling(Kind.ADD, lanes, components, rowsFirst, zones));
    scatter =
        List.of(
            MoveLoops.of(Kind.ADD, lanes, components, ZoneMoves.ZONES, new End(OUTPUT, 1)),
            addBlocks(Frame.SCRATCH));
    End given = new End(FIRST_VECTOR + RowHooks.GIVEN, 1);
    enter = ZoneMoves.of(Kind.COPY, lanes, components, new End(CALLER, 0), given);
    leave = ZoneMoves.of(Kind.COPY, lanes, components, given, new End(CALLER, 0));
  }

  /** The hook before a sweep has too little arithmetic to hide the wait for its rows. */
  private void fetchRows(LoopBuilder loop) {
    if (fetchedBlocks > 0) {
      loop.fetch(DIAGONAL, 1, fetchedBlocks);
      for (int vector = 0; vector <= RowHooks.GIVEN; vector++) {
        loop.fetch(FIRST_VECTOR + vector, components, fetchedBlocks);
      }
    }
  }

  /** Those worth compiling for the Vector API. The handover's moves share the code of these. */
  List<Plan> all() {
    List<Plan> plans = new ArrayList<>(List.of(mass, after, afterShared, result, clearFixed));
    plans.addAll(List.of(before));
    plans.addAll(gather);
    plans.addAll(scatter);
    plans.addAll(enter.plans());
    plans.addAll(leave.plans());
    return plans;
  }

  /** Goes through so many vectors, and a single double for each. */
  private Plan acrossLanes(Region vectors, Region singles, int count, boolean adds) {
    Plan plan = new Plan(1);
    LoopBuilder loop = plan.loop(count);
    Region doubles = Region.plain(Frame.SCRATCH);
    LoopBuilder.Cursor vector = loop.walk(doubles.from(vectors.offset() * lanes), lanes);
    LoopBuilder.Cursor single = loop.walk(doubles.from(singles.offset() * lanes), 1);
    Expr sum = Expr.ZERO;
    for (int lane = 0; lane < lanes; lane++) {
      sum = adds ? sum.plus(vector.load(lane)) : sum;
      vector.store(lane, adds ? Expr.ZERO : single.load(0));
    }
    if (adds) {
      single.store(0, sum);
    }
    loop.end();
    return plan;
  }

  /** Clears vectors of that many lanes in the output, at the second column. */
  Plan clear(int width, int count) {
    return MoveLoops.of(Kind.CLEAR, width, count, new End(OUTPUT, 1), new End(OUTPUT, 1));
  }

  /** Adds single rows from a slot, at the first column, to the output at the second. */
  Plan addRows(int slot) {
    return MoveLoops.of(Kind.ADD, 1, components, new End(slot, 0), new End(OUTPUT, 1));
  }

  /** The same for the {@link Shuffles} between blocks. */
  Plan addBlocks(int slot) {
    return MoveLoops.shuffling(Kind.ADD, lanes, components, new End(slot, 0), new End(OUTPUT, 1));
  }

  /** Multiplies the output's rows at the second column by the projectors at the first. */
  private Plan project() {
    Plan plan = new Plan(1);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    LoopBuilder.Cursor matrix = loop.jump(Region.plain(PROJECTORS), 0);
    LoopBuilder.Cursor row = loop.jump(Region.plain(OUTPUT), 1);
    Expr[] before = row.load(0, components, lanes);
    Expr[] after =
        Expr.vector(components, c -> Expr.dot(matrix.load(c * components, components, 1), before));
    for (int c = 0; c < components; c++) {
      row.store(c * lanes, after[c]);
    }
    loop.end();
    return plan;
  }

  /** Copies rows or blocks from the output, at the second column, to a slot at the first. */
  Plan fromOutput(int width, int slot) {
    return MoveLoops.of(Kind.COPY, width, components, new End(OUTPUT, 1), new End(slot, 0));
  }

  /** Over a range of blocks: that form of the hook, or for -1 the result. */
  private Plan before(int form) {
    Plan plan = new Plan(lanes);
    // The operator has fetched the diagonal and its own vectors, except before the result.
    plan.streams(DIAGONAL, form < 0 ? BLOCKS_AHEAD : 0);
    for (int vector = form < 0 ? 0 : RowHooks.GIVEN + 1; vector < hooks.vectors(); vector++) {
      plan.streams(FIRST_VECTOR + vector, BLOCKS_AHEAD * components);
    }
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    LoopBuilder.Cursor[] vectors = new LoopBuilder.Cursor[hooks.vectors()];
    Arrays.setAll(vectors, k -> loop.walk(Region.plain(FIRST_VECTOR + k), components));
    Expr diagonal = loop.walk(Region.plain(DIAGONAL), 1).load(0);
    LoopBuilder.Cursor numbers = loop.walk(scalars, 0);
    for (int c = 0; c < components; c++) {
      Expr[] old = load(vectors, c);
      Expr[] row = old.clone();
      Expr[] own = numbers.load(c * hooks.scalars(), hooks.scalars(), 1);
      if (form < 0) {
        row[RowHooks.GIVEN] = hooks.result(old, diagonal, own);
      } else {
        hooks.before(form, row, diagonal, own);
      }
      for (int k = 0; k < row.length; k++) {
        if (row[k] != old[k]) {
          vectors[k].store(c, row[k]);
        }
      }
    }
    loop.end();
    return plan;
  }

  private static Expr[] load(LoopBuilder.Cursor[] vectors, int component) {
    Expr[] row = new Expr[vectors.length];
    Arrays.setAll(row, k -> vectors[k].load(component));
    return row;
  }

  /** Over the table's blocks, given by their places in the diagonal and in the vectors. */
  private Plan after(boolean shared) {
    Plan plan = new Plan(lanes);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    Expr counted = shared ? loop.walk(Region.plain(COUNTED), 1).load(0) : Expr.ONE;
    LoopBuilder.Cursor[] vectors = new LoopBuilder.Cursor[hooks.vectors()];
    Arrays.setAll(vectors, k -> loop.jump(Region.plain(FIRST_VECTOR + k), 1));
    Expr diagonal = loop.jump(Region.plain(DIAGONAL), 0).load(0);
    LoopBuilder.Cursor total = loop.walk(totals, 0);
    for (int c = 0; c < components; c++) {
      Expr[][] factors = hooks.after(load(vectors, c), diagonal);
      for (int k = 0; k < sums; k++) {
        int at = c * sums + k;
        total.store(at, factors[k][0].times(counted).fma(factors[k][1], total.load(at)));
      }
    }
    loop.end();
    return plan;
  }
}
