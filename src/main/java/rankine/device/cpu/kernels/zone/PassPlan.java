package rankine.device.cpu.kernels.zone;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.ZonePass;

/** The nests of a {@link ZonePass} as loops on one batch. */
final class PassPlan {
  static final int CONSTANTS = 1;

  /** The slot of the pass's first array. Its sources follow the last. */
  static final int ARRAYS = 2;

  /** The most fields that one loop moves, which leaves each of its walks a register. */
  static final int FIELDS = 4;

  final Plan plan;
  final Region scratch;
  final Region scalars;

  /** The gathers, and then the scatters. */
  final List<Move> moves = new ArrayList<>();

  /** A gather or a scatter, and its loops for each {@link #FIELDS} of its fields. */
  record Move(ZonePass.Gather gather, boolean scatters, List<ZoneMoves> loops) {}

  /** Accesses that move alike through one array share a walk. */
  private record Way(int array, List<Integer> strides) {}

  PassPlan(ZonePass pass, int lanes) {
    if (ARRAYS + pass.arrays() + pass.gathers().size() + pass.scatters().size() > Frame.SLOTS) {
      throw new IllegalArgumentException(
          "the pass " + pass.name() + " has too many arrays, gathers and scatters");
    }
    plan = new Plan(lanes);
    scratch = plan.scratch(pass.scratch());
    scalars = plan.scratch(pass.scalars());
    pass.nests().forEach(this::plan);
    for (ZonePass.Gather gather : pass.gathers()) {
      addMove(gather, false, ARRAYS + pass.arrays() + moves.size());
    }
    for (ZonePass.Gather scatter : pass.scatters()) {
      addMove(scatter, true, ARRAYS + pass.arrays() + moves.size());
    }
  }

  private void addMove(ZonePass.Gather gather, boolean scatters, int slot) {
    List<ZoneMoves> loops = new ArrayList<>();
    for (int field = 0; field < gather.fields(); field += FIELDS) {
      int fields = Math.min(FIELDS, gather.fields() - field);
      loops.add(
          scatters
              ? ZoneMoves.scatter(Kind.COPY, plan.lanes(), fields, slot)
              : ZoneMoves.gather(plan.lanes(), fields, slot));
    }
    moves.add(new Move(gather, scatters, loops));
  }

  private void plan(ZonePass.Nest nest) {
    int[] counts = unboxed(nest.counts());
    if (nest.body().steps().size() + nest.stores().size() > Loop.BUDGET
        && nest.body().operationCount() > 0
        // A later piece would load what an earlier one has overwritten.
        && Collections.disjoint(nest.loads(), nest.stores())) {
      new PointStages(plan, nest.body(), counts).plan(loop -> new Connection(nest, loop));
      return;
    }
    LoopBuilder loop = plan.loop(counts);
    Connection ports = new Connection(nest, loop);
    List<Expr> results = nest.body().apply(ports::read);
    for (int output = 0; output < results.size(); output++) {
      ports.write(output, results.get(output));
    }
    loop.end();
  }

  private static int[] unboxed(List<Integer> values) {
    return values.stream().mapToInt(Integer::intValue).toArray();
  }

  private Region region(int array) {
    return switch (array) {
      case ZonePass.SCRATCH -> scratch;
      case ZonePass.SCALARS -> scalars;
      case ZonePass.CONSTANTS -> Region.plain(CONSTANTS);
      default -> Region.plain(ARRAYS + array);
    };
  }

  private final class Connection implements PointStages.Ports {
    private final ZonePass.Nest nest;
    private final LoopBuilder loop;
    private final Map<Way, Integer> starts = new HashMap<>();
    private final Map<Way, LoopBuilder.Cursor> cursors = new HashMap<>();

    Connection(ZonePass.Nest nest, LoopBuilder loop) {
      this.nest = nest;
      this.loop = loop;
      Stream.concat(nest.loads().stream(), nest.stores().stream())
          .forEach(access -> starts.merge(way(access), access.offset(), Math::min));
    }

    private static Way way(ZonePass.Access access) {
      return new Way(access.array(), access.strides());
    }

    private int start(ZonePass.Access access) {
      return starts.getOrDefault(way(access), 0);
    }

    private LoopBuilder.Cursor cursor(ZonePass.Access access) {
      return cursors.computeIfAbsent(
          way(access),
          way -> loop.walk(region(way.array()).from(start(access)), unboxed(way.strides())));
    }

    @Override
    public Expr read(int input) {
      ZonePass.Access access = nest.loads().get(input);
      return cursor(access).load(access.offset() - start(access));
    }

    @Override
    public void write(int output, Expr value) {
      ZonePass.Access access = nest.stores().get(output);
      cursor(access).store(access.offset() - start(access), value);
    }
  }
}
