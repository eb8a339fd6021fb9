package rankine.linalg.dense;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.device.Precision;
import rankine.device.dense.Block;
import rankine.device.dense.Product;
import rankine.support.RunFailedException;

class GemmPlannerTest {
  private static GemmProblem doubles(long m, long n, long k) {
    return new GemmProblem(new Triple(m, n, k), false, false, Precision.DOUBLE);
  }

  private static Resources hosts(int ranks, double budget) {
    return new Resources(ranks, 1, false, true, (long) budget, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "17408, 17408, 3473408, 128, 1.01",
    "3473408, 17408, 17408, 128, 1.01",
    "25000, 25000, 25000, 100, 1.7"
  })
  void largePlansFitInHalfAgainTheOperands(long m, long n, long k, int ranks, double overBound) {
    GemmProblem problem = doubles(m, n, k);
    double budget = 1.5 * problem.operandBytes() / ranks;
    GemmPlan plan = new GemmPlanner(problem).plan(hosts(ranks, budget));
    assertTrue(plan.hostBytes(0) <= budget);
    assertTrue(plan.movedBytes() <= 1.001 * Traffic.summa(problem, ranks), plan::toString);
    assertTrue(
        plan.movedBytes() <= overBound * Traffic.lowerBound(problem, ranks, budget),
        plan::toString);
  }

  @Test
  void ampleMemoryReachesTheBoundOnACube() {
    GemmProblem problem = doubles(65536, 65536, 65536);
    GemmPlan plan = new GemmPlanner(problem).plan(hosts(513, 1e12));
    assertEquals(new Triple(8, 8, 8), plan.split().grid());
    assertEquals(1, plan.movedBytes() / Traffic.lowerBound(problem, 512, 1e12), 0.02);
  }

  @Test
  void aRefusalNamesTheRanksAndTheMemoryThatWouldDo() {
    Random random = new Random(3);
    for (int trial = 0; trial < 8; trial++) {
      GemmProblem problem =
          doubles(
              random.nextInt(500, 9000), random.nextInt(500, 9000), random.nextInt(500, 90_000));
      GemmPlanner planner = new GemmPlanner(problem);
      Resources tight = hosts(1 + trial, problem.operandBytes() / random.nextInt(9, 60));
      String message =
          String.valueOf(
              assertThrows(RunFailedException.class, () -> planner.plan(tight)).getMessage());
      Matcher figures =
          Pattern.compile("\\((\\d+) bytes\\).* is missing.* would do is (\\d+)").matcher(message);
      assertTrue(figures.find(), message);
      long bytes = Long.parseLong(figures.group(1));
      int ranks = Integer.parseInt(figures.group(2));
      assertTrue(planner.plan(tight.withBudgets(bytes, 0)).hostBytes(0) <= (double) bytes);
      assertTrue(planner.plan(tight.withRanks(ranks)).hostBytes(0) <= (double) tight.hostBudget());
      assertThrows(RunFailedException.class, () -> planner.plan(tight.withRanks(ranks - 1)));
    }
  }

  /** In the first case a bisection passes the count over; in the second only a poor grid fits. */
  @ParameterizedTest
  @CsvSource({"5959, 19522, 20302, 27265515, 189", "21002, 13555, 34358, 98225927, 122"})
  void noSmallerRankCountThanTheNamedOneFits(long m, long n, long k, long budget, int least) {
    GemmPlanner planner = new GemmPlanner(doubles(m, n, k));
    assertTrue(planner.plan(hosts(least, (double) budget)).hostBytes(0) <= (double) budget);
    for (int ranks : new int[] {2, least - 2, least - 1}) {
      String message =
          String.valueOf(
              assertThrows(
                      RunFailedException.class, () -> planner.plan(hosts(ranks, (double) budget)))
                  .getMessage());
      assertTrue(message.contains("would do is " + least + ","), message);
    }
  }

  @Test
  void operandsBeyondTheDeviceAreStreamed() {
    GemmPlanner planner = new GemmPlanner(doubles(16384, 16384, 16384));
    assertEquals(
        Residence.DEVICE,
        planner.plan(new Resources(1, 1, true, true, 8L << 30, 6L << 30)).residence());
    GemmPlan streamed = planner.plan(new Resources(1, 1, true, true, 8L << 30, 1L << 30));
    assertEquals(Residence.STREAMED, streamed.residence());
    assertTrue(streamed.deviceBytes(0) <= 1 << 30);
  }

  @Test
  void sharesBeyond32BitsAddUp() {
    GemmProblem problem = doubles(3, 5, 50_000_000_000L);
    Split split = new GemmPlanner(problem).plan(hosts(7, 1e13)).split();
    assertEquals(
        250_000_000_000L,
        IntStream.range(0, 7)
            .mapToLong(rank -> split.share(problem, Operand.B, rank).entries())
            .sum());
  }

  @Test
  void piecesForANarrowBlasCoverTheProductWithinItsLimit() {
    Block wide = Block.packed(Precision.FLOAT, MemorySegment.ofArray(new float[49]), 7, 7);
    for (int transposes = 0; transposes < 4; transposes++) {
      List<Product> pieces = new ArrayList<>();
      new Product(1, wide, transposes % 2 == 1, wide, transposes > 1, 0, wide)
          .inPieces(3, pieces::add);
      assertEquals(343, pieces.stream().mapToDouble(Product::multiplyAdds).sum());
      assertTrue(
          pieces.stream()
              .flatMap(piece -> Stream.of(piece.a(), piece.b(), piece.c()))
              .allMatch(block -> block.leading() <= 3 && block.columns() <= 3));
    }
  }
}
