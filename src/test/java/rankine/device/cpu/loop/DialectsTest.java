package rankine.device.cpu.loop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.device.cpu.bytecode.Dialect;
import rankine.device.cpu.bytecode.IntrinsicDialect;
import rankine.device.cpu.bytecode.LoopCode;
import rankine.device.cpu.bytecode.LoopPrinter;
import rankine.device.cpu.bytecode.Routine;
import rankine.device.cpu.bytecode.ScalarDialect;
import rankine.device.cpu.bytecode.SimdDialect;
import rankine.device.cpu.bytecode.VectorApi;
import rankine.device.cpu.bytecode.Warmup;
import rankine.device.cpu.kernels.vector.VectorPlans;
import rankine.device.cpu.kernels.zone.ZonePlans;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Expr;
import rankine.fem.basis.Orders;
import rankine.hydro.Programs;

/** Machine code and the Vector API give the bits of plain scalar bytecode. */
class DialectsTest {
  private static final int TRIPS = 3;
  private static final double[] AWKWARD = {0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY};

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8})
  void theVectorApiOnTheSolversLoops(int lanes) {
    assumeTrue(VectorApi.LANES > 1, "the Vector API is not available");
    for (CompiledLoop stage :
        solverStages(lanes).stream().filter(s -> s.loop().lanes() > 1).toList()) {
      assertArrayEquals(
          printed(stage.loop(), new ScalarDialect()),
          printed(stage.loop(), new SimdDialect(lanes)),
          stage.loop().signature());
    }
  }

  /**
   * Only compiled code uses the intrinsics' own arguments, and only interpreted code their last.
   */
  @Test
  void theIntrinsicsBeforeAndAfterTheyAreCompiled() {
    int lanes = VectorApi.LANES;
    assumeTrue(lanes > 1, "the Vector API is not available");
    assertInstanceOf(IntrinsicDialect.class, IntrinsicDialect.orApi(lanes));
    assertTrue(IntrinsicDialect.orApi(1).countsBytes());
    Set<CompiledLoop> stages = solverStages(lanes);
    SplittableRandom random = new SplittableRandom(lanes);
    for (int trial = 0; trial < 6; trial++) {
      stages.addAll(randomPlan(trial % 3 == 0 ? 1 : lanes, random).stages());
    }
    for (CompiledLoop stage : stages) {
      Loop loop = stage.loop();
      Dialect intrinsics = IntrinsicDialect.orApi(loop.lanes());
      double[] expected = printed(loop, new ScalarDialect());
      assertArrayEquals(expected, printed(loop, intrinsics), loop.signature());
      LoopCode compiled = Warmup.compiled(loop, () -> false).orElseThrow();
      assertArrayEquals(
          expected,
          run(loop, (frame, starts) -> compiled.run(frame, operands(loop, starts), 0)),
          loop.signature());
    }
  }

  @Test
  void loopsThatDifferOnlyInTheirSlotsShareTheirCode() {
    Function<Integer, Loop> from =
        slot ->
            MoveLoops.of(
                    MoveLoops.Kind.ADD, 1, 3, new MoveLoops.End(slot, 0), new MoveLoops.End(2, 1))
                .stages()
                .getFirst()
                .loop();
    assertSame(Routine.of(from.apply(1)), Routine.of(from.apply(5)));
    assertNotSame(Routine.of(from.apply(1)), Routine.of(from.apply(2)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void machineCodeOnTheSolversLoops(int lanes) {
    assumeTrue(lanes <= Processor.lanes(), "this processor has no such instructions");
    solverStages(lanes).forEach(DialectsTest::checkMachineCode);
  }

  /** More walks and live values than there are registers, and inputs that outlive their places. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void machineCodeOnRandomLoops(int lanes) {
    assumeTrue(lanes <= Processor.lanes(), "this processor has no such instructions");
    SplittableRandom random = new SplittableRandom(lanes);
    for (int trial = 0; trial < 150; trial++) {
      checkMachineCode(randomPlan(lanes, random).stages().getFirst());
    }
  }

  private static Set<CompiledLoop> solverStages(int lanes) {

    List<Plan> plans =
        new ArrayList<>(new ZonePlans(Programs.of(7, new Orders(3, 2, -1), 3), lanes).hot());
    plans.addAll(new VectorPlans(lanes).all());
    Set<CompiledLoop> stages = Plan.stages(plans);
    assertTrue(stages.size() > 30);
    return stages;
  }

  private static Plan randomPlan(int lanes, SplittableRandom random) {
    int[][] nests = {{1}, {Loop.FROM_FRAME}, {2, 3}, {Loop.FROM_FRAME, 2, 2}};
    int[] counts = nests[random.nextInt(nests.length)];
    boolean jumps = counts.length == 1 && counts[0] == Loop.FROM_FRAME;
    Plan plan = new Plan(lanes);
    plan.streams(1, 5);
    LoopBuilder loop = plan.loop(counts);
    List<LoopBuilder.Cursor> cursors = new ArrayList<>();
    for (int walk = random.nextInt(1, 15); walk > 0; walk--) {
      Region region = Region.plain(random.nextInt(Frame.SLOTS));
      cursors.add(
          jumps && random.nextBoolean()
              ? loop.jump(region, random.nextInt(2))
              : loop.walk(region, random.ints(counts.length, 0, random.nextInt(1, 5)).toArray()));
    }
    List<Expr> values = new ArrayList<>(List.of(cursors.getFirst().load(0)));
    for (int step = random.nextInt(1, 250); step > 0; step--) {
      LoopBuilder.Cursor cursor = cursors.get(random.nextInt(cursors.size()));
      int offset = random.nextInt(8) == 0 ? random.nextInt(300) : random.nextInt(4);
      values.add(random.nextInt(4) == 0 ? cursor.load(offset) : randomStep(values, random));
      if (step == 1 || random.nextInt(4) == 0) {
        Expr value = values.get(random.nextInt(values.size()));
        cursor.store(
            offset,
            random.nextBoolean() ? value : value.fma(values.getLast(), cursor.load(offset)));
      }
    }
    loop.end();
    return plan;
  }

  private static Expr randomStep(List<Expr> values, SplittableRandom random) {
    Expr[] in = new Expr[4];
    Arrays.setAll(in, _ -> values.get(random.nextInt(values.size())));
    return switch (random.nextInt(16)) {
      case 0 -> Expr.of(random.nextDouble());
      case 1 -> in[0].plus(in[1]);
      case 2 -> in[0].minus(in[1]);
      case 3 -> in[0].times(in[1]);
      case 4 -> in[0].over(in[1]);
      case 5 -> in[0].negate();
      case 6 -> in[0].abs().sqrt();
      case 7 -> in[0].max(in[1]);
      case 8 -> in[0].min(in[1]);
      case 9 -> Expr.ifLess(in[0], in[1], in[2], in[3]);
      case 10 ->
          Expr.ifLess(in[0], in[1], in[2], in[3]).plus(Expr.ifLess(in[0], in[1], in[3], in[0]));
      case 11 -> in[0].exp();
      case 12 -> in[0].abs().log();
      default -> in[0].fma(in[1], in[2]);
    };
  }

  private static void checkMachineCode(CompiledLoop stage) {
    double[] emitted =
        run(
            stage.loop(),
            (frame, starts) -> {
              Plan plan = new Plan(stage.loop().lanes());
              plan.append(stage, starts);
              new ScriptBuilder().call(plan).build(frame.table).run(frame);
            });
    assertArrayEquals(
        printed(stage.loop(), new ScalarDialect()), emitted, stage.loop().signature());
  }

  private static double[] printed(Loop loop, Dialect dialect) {
    return run(
        loop,
        (frame, starts) -> LoopPrinter.load(loop, dialect).run(frame, operands(loop, starts), 0));
  }

  private static int[] operands(Loop loop, int[] starts) {
    return IntStream.concat(Arrays.stream(starts), loop.slots().stream().mapToInt(slot -> slot))
        .toArray();
  }

  /** Each walk has a span of its own in one array, all of which is returned. */
  private static double[] run(Loop loop, BiConsumer<Frame, int[]> code) {
    int lanes = loop.lanes();
    int span = (loop.extent(1 + TRIPS) + 2 * TRIPS) * lanes;
    Frame frame = new Frame(span * loop.walks().size());
    SplittableRandom random = new SplittableRandom(3);
    Arrays.setAll(
        frame.scratch,
        _ ->
            random.nextInt(50) == 0
                ? AWKWARD[random.nextInt(AWKWARD.length)]
                : random.nextDouble(-1, 2));
    IntStream.range(0, Frame.SLOTS).forEach(slot -> frame.bindScratch(slot, CpuArray.ORIGIN));
    frame.table = random.ints(2 + 2 * TRIPS, 0, 2 * TRIPS).map(vector -> vector * lanes).toArray();
    frame.range(1, 1 + TRIPS);
    code.accept(frame, IntStream.range(0, loop.walks().size()).map(walk -> walk * span).toArray());
    return frame.scratch;
  }
}
