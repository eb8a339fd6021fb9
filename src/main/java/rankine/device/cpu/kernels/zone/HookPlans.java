package rankine.device.cpu.kernels.zone;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.MoveLoops.End;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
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

  final RowHooks hooks;
  final int lanes;
  final int components;
  final int sums;
  final int perZone;

  /** The doubles between the components of a group of batches. */
  final int groupDoubles;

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

  final ZoneMoves gather;
  final ZoneMoves scatter;
  final ZoneMoves enter;
  final ZoneMoves leave;

  private final Region scalars;
  private final Region totals;

  /**
   * Plans the sweep of a zone operator.
   *
   * @param perZone the numbers that the operator reads for each zone
   * @param operator its plan for all components, by the vectors between them
   */
  HookPlans(
      RowHooks hooks,
      ZoneShape shape,
      int lanes,
      int components,
      int perZone,
      IntFunction<Plan> operator) {
    this.perZone = perZone;
    this.hooks = hooks;
    this.lanes = lanes;
    this.components = components;
    Expr[] blank = new Expr[hooks.vectors()];
    Arrays.fill(blank, Expr.ZERO);
    sums = hooks.after(blank, Expr.ZERO).length;
    if (components * sums > ThreadBarrier.MOST_VALUES) {
      throw new IllegalArgumentException("the hooks have more sums than threads can exchange");
    }
    int groupVectors = CpuRestriction.groupSize(shape, lanes) * shape.nodes();
    groupDoubles = groupVectors * lanes;
    mass = operator.apply(groupVectors);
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
    // The hook before them has fetched the rows.
    End input = new End(FIRST_VECTOR + RowHooks.INPUT, 1);
    gather = ZoneMoves.of(Kind.COPY, lanes, components, input, ZoneMoves.ZONES);
    scatter = ZoneMoves.of(Kind.ADD, lanes, components, ZoneMoves.ZONES, new End(OUTPUT, 1));
    End given = new End(FIRST_VECTOR + RowHooks.GIVEN, 1);
    enter = ZoneMoves.of(Kind.COPY, lanes, components, new End(CALLER, 0), given);
    leave = ZoneMoves.of(Kind.COPY, lanes, components, given, new End(CALLER, 0));
  }

  List<Plan> all() {
    List<Plan> plans = new ArrayList<>(List.of(mass, after, afterShared, result));
    plans.addAll(List.of(before));
    for (ZoneMoves moves : List.of(gather, scatter, enter, leave)) {
      plans.addAll(moves.plans());
    }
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

  /** Moves single doubles from a slot, at the first column, to the output at the second. */
  Plan toOutput(Kind kind, int count, int slot) {
    return MoveLoops.of(kind, 1, count, new End(slot, 0), new End(OUTPUT, 1));
  }

  /** Multiplies the output's rows at the second column by the projectors at the first. */
  Plan project() {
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

  /** Copies single doubles from the output, at the second column, to a slot at the first. */
  Plan fromOutput(int slot) {
    return MoveLoops.of(Kind.COPY, 1, components, new End(OUTPUT, 1), new End(slot, 0));
  }

  /** Over a range of blocks: that form of the hook, or for -1 the result. */
  private Plan before(int form) {
    Plan plan = new Plan(lanes);
    plan.streams(DIAGONAL, BLOCKS_AHEAD);
    for (int vector = 0; vector < hooks.vectors(); vector++) {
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
