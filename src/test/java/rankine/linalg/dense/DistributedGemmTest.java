package rankine.linalg.dense;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.bench.gemm.GemmCheck;
import rankine.comm.Communicator.Parcel;
import rankine.comm.SingleProcess;
import rankine.device.Precision;
import rankine.device.Transport;
import rankine.device.cpu.OpenBlas;
import rankine.device.gpu.cuda.Nccl;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.linalg.exchange.NcclTransport;
import rankine.linalg.exchange.Transports;
import rankine.support.RunFailedException;
import rankine.support.host.Host;

class DistributedGemmTest {
  private static final Resources ONE_RANK =
      new Resources(1, 1, false, true, Resources.UNLIMITED, Resources.UNLIMITED);

  private static long size(Random random, int usual) {
    return switch (random.nextInt(14)) {
      case 0 -> random.nextInt(2);
      case 1 -> 1;
      case 2, 3 -> usual + random.nextInt(5 * usual);
      default -> 2 + random.nextInt(usual);
    };
  }

  private static Strategy strategy(Random random, int ranks) {
    List<Long> parts = new ArrayList<>(List.of(random.nextLong(ranks) + 1));
    parts.add(random.nextLong(ranks / parts.getFirst()) + 1);
    parts.add(ranks / (parts.get(0) * parts.get(1)));
    Collections.shuffle(parts, random);
    return new Strategy(
        Optional.of(new Triple(parts.get(0), parts.get(1), parts.get(2)))
            .filter(_ -> random.nextInt(3) > 0),
        Optional.of(new Triple(1 + random.nextInt(4), 1 + random.nextInt(4), 1 + random.nextInt(4)))
            .filter(_ -> random.nextBoolean()));
  }

  /** A random plan, under the last of a row of falling budgets that can be kept. */
  private static GemmPlan plan(Random random, int ranks, int usual, boolean gpu) {
    GemmProblem problem =
        new GemmProblem(
            new Triple(size(random, usual), size(random, usual), size(random, usual)),
            random.nextBoolean(),
            random.nextBoolean(),
            random.nextBoolean() ? Precision.DOUBLE : Precision.FLOAT);
    int gridRows = 1 + random.nextInt(ranks);
    Optional<BlockCyclic> cyclic =
        Optional.of(
                new BlockCyclic(
                    1 + random.nextInt(20), 1 + random.nextInt(20), gridRows, ranks / gridRows))
            .filter(_ -> random.nextInt(3) == 0);
    GemmPlanner planner = new GemmPlanner(problem, cyclic, strategy(random, ranks));
    Resources resources =
        new Resources(
            ranks,
            2,
            gpu,
            true,
            Resources.UNLIMITED,
            random.nextInt(3) == 0 ? 2 << 20 : Resources.UNLIMITED);
    GemmPlan plan = planner.plan(resources);
    try {
      for (int cuts = random.nextInt(4); cuts > 0; cuts--) {
        plan =
            planner.plan(
                resources.withBudgets((long) (0.8 * plan.hostBytes(0)), resources.deviceBudget()));
      }
    } catch (RunFailedException e) {
      assertTrue(String.valueOf(e.getMessage()).contains("is missing"), e.getMessage());
    }
    return plan;
  }

  private static void runAndCheck(
      Machine machine, GemmPlan plan, Optional<OpenBlas> blas, double alpha, double beta) {
    int rank = machine.comm().rank();
    GemmCheck check = new GemmCheck(plan.problem(), alpha, beta);
    DistributedGemm gemm = new DistributedGemm(machine, plan, blas);
    try (gemm) {
      GemmMatrix a = gemm.allocate(Operand.A);
      GemmMatrix b = gemm.allocate(Operand.B);
      GemmMatrix c = gemm.allocate(Operand.C);
      long operands = gemm.hostMemory().held() + gemm.deviceMemory().held();
      check.fill(Operand.A, a);
      check.fill(Operand.B, b);
      // The second product finds the first one's leavings in the buffers.
      for (int call = 0; call < 2; call++) {
        check.fill(Operand.C, c);
        DistributedGemm.Outcome outcome = gemm.multiply(alpha, a, b, beta, c);
        assertTrue(
            (double) outcome.movedBytes() <= plan.movedBytes()
                && (double) outcome.redistributedBytes() <= plan.redistributedBytes(),
            plan::toString);
      }
      GemmCheck.Verdict verdict = check.check(machine.comm(), c);
      assertTrue(verdict.passed(), () -> verdict + " for " + plan);
      assertEquals(
          plan.problem().sizes().with(Axis.K, 1).volume(),
          (double) verdict.compared(),
          "each entry has one owner");
      gemm.release();
      assertEquals(operands, gemm.hostMemory().held() + gemm.deviceMemory().held());
    }
    assertEquals(0, gemm.hostMemory().held() + gemm.deviceMemory().held());
    assertTrue(
        (double) gemm.hostMemory().peak() <= plan.hostBytes(rank)
            && plan.hostBytes(rank) <= plan.hostBytes(0)
            && plan.hostBytes(0) <= (double) plan.resources().hostBudget(),
        plan::toString);
    assertTrue(
        (double) gemm.deviceMemory().peak() <= plan.deviceBytes(rank)
            && plan.deviceBytes(rank) <= (double) plan.resources().deviceBudget(),
        plan::toString);
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "cpu, 1, 30",
    "cpu1, 2, 30",
    "cpu, 3, 30",
    "cpu, 4, 40",
    "cpu, 5, 20",
    "cpu, 6, 40",
    "cpu, 7, 20",
    "cuda, 1, 20",
    "cuda, 4, 30",
    "cuda, 7, 10"
  })
  void randomProductsAreRightAndKeepToTheirPlans(String device, int ranks, int trials) {
    boolean gpu = device.equals("cuda");
    if (gpu) {
      Machines.assumeGpu();
    }
    Random random = new Random(ranks);
    List<GemmPlan> plans =
        IntStream.range(0, trials).mapToObj(_ -> plan(random, ranks, 60, gpu)).toList();
    Optional<OpenBlas> blas = OpenBlas.find();
    Machines.onRanks(
        ranks,
        device,
        ranks < 3 ? 2 : 1,
        machine -> {
          for (int i = 0; i < trials; i++) {
            runAndCheck(
                machine,
                plans.get(i),
                i % 2 == 0 ? blas : Optional.empty(),
                i % 11 == 10 ? 0 : 1.5 - i % 5,
                i % 3 == 0 ? 0 : i % 3 == 1 ? 1 : -0.75);
          }
          return 0;
        });
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "cpu, 2, 1100, 210, 530, DOUBLE",
    "cpu, 1, 200, 1030, 260, FLOAT",
    "cuda, 1, 900, 700, 300, DOUBLE",
    "cuda, 2, 1100, 900, 200, FLOAT"
  })
  void productsBeyondOnePanelOrOneDeviceTileAreRight(
      String device, int ranks, int m, int n, int k, Precision precision) {
    GemmProblem problem = new GemmProblem(new Triple(m, n, k), ranks == 2, ranks == 1, precision);
    GemmPlan plan =
        new GemmPlanner(problem, Optional.empty(), Strategy.parse("sk2"))
            .plan(
                new Resources(ranks, 2, device.equals("cuda"), true, Resources.UNLIMITED, 2 << 20));
    Machines.onRanks(
        ranks,
        device,
        2,
        machine -> {
          runAndCheck(machine, plan, Optional.empty(), 2, 0.5);
          return 0;
        });
  }

  @Test
  void theSystemSeesMemoryComeAndGoAsPlanned() {
    assumeTrue(Host.residentBytes() > 0, "this system does not tell");
    GemmPlan plan =
        new GemmPlanner(
                new GemmProblem(new Triple(4000, 4000, 2), false, false, Precision.DOUBLE),
                Optional.of(new BlockCyclic(500, 500, 1, 1)),
                Strategy.FREE)
            .plan(ONE_RANK);
    double slack = 40e6;
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          DistributedGemm gemm = new DistributedGemm(machine, plan);
          long before = Host.residentBytes();
          gemm.multiply(
              1, gemm.allocate(Operand.A), gemm.allocate(Operand.B), 0, gemm.allocate(Operand.C));
          assertEquals(plan.hostBytes(0), (double) (Host.residentBytes() - before), slack);
          gemm.release();
          assertEquals(128e6, (double) (Host.residentBytes() - before), slack);
          gemm.close();
          assertEquals(0, (double) (Host.residentBytes() - before), slack);
          return 0;
        });
  }

  @Test
  void takesTheCallersArraysAndRefusesWhatThePlanHasNoRoomFor() {
    GemmPlan plan =
        new GemmPlanner(
                new GemmProblem(new Triple(2, 2, 2), false, true, Precision.DOUBLE),
                Optional.of(new BlockCyclic(1, 1, 1, 1)),
                Strategy.FREE)
            .plan(ONE_RANK);
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          try (Arena arena = Arena.ofConfined();
              DistributedGemm gemm = new DistributedGemm(machine, plan)) {
            MemorySegment a = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 1, 3, 99, 2, 4);
            MemorySegment c = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 1, 1, 99, 1, 1);
            gemm.multiply(
                1,
                gemm.wrap(Operand.A, a, 3),
                gemm.wrap(Operand.B, a, 3),
                100,
                gemm.wrap(Operand.C, c, 3));
            assertArrayEquals(
                new double[] {105, 111, 99, 111, 125}, c.toArray(ValueLayout.JAVA_DOUBLE));
            assertThrows(IllegalArgumentException.class, () -> gemm.wrap(Operand.A, a, 4));
            GemmMatrix same = gemm.wrap(Operand.C, c, 3);
            assertThrows(
                IllegalArgumentException.class, () -> gemm.multiply(1, same, same, 0, same));
            return assertThrows(
                IllegalStateException.class,
                () -> IntStream.range(0, 100).forEach(_ -> gemm.allocate(Operand.C)));
          }
        });
  }

  @Test
  void theCheckFindsOneWrongEntry() {
    GemmProblem problem = new GemmProblem(new Triple(20, 30, 40), false, false, Precision.FLOAT);
    GemmCheck check = new GemmCheck(problem, 1, 0);
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          try (DistributedGemm gemm =
              new DistributedGemm(machine, new GemmPlanner(problem).plan(ONE_RANK))) {
            List<GemmMatrix> matrices = Operand.ALL.stream().map(gemm::allocate).toList();
            check.fill(Operand.A, matrices.get(0));
            check.fill(Operand.B, matrices.get(1));
            GemmMatrix c = matrices.get(2);
            gemm.multiply(1, matrices.get(0), matrices.get(1), 0, c);
            for (double error : new double[] {0, 1e-3, Double.NaN}) {
              Precision.FLOAT.set(
                  c.local().memory(), 77, Precision.FLOAT.get(c.local().memory(), 77) + error);
              assertEquals(error == 0, check.check(machine.comm(), c).passed());
            }
            return 0;
          }
        });
  }

  @Tag("gpu")
  @Test
  void ncclDeliversParcelsInTheOrderOfTheKernels() {
    Machines.on(
        "cuda",
        1,
        new SingleProcess(),
        machine -> {
          assumeTrue(Nccl.isInstalled(), "no NCCL");
          GemmProblem problem = new GemmProblem(new Triple(3, 3, 3), false, false, Precision.FLOAT);
          try (Transport transport =
                  Transports.choose(
                      "nccl", machine.comm(), machine.device(), false, Machines.SILENT);
              DistributedGemm gemm =
                  new DistributedGemm(
                      machine, new GemmPlanner(problem).plan(Resources.free(machine)))) {
            GemmMatrix a = gemm.allocate(Operand.A);
            GemmMatrix b = gemm.allocate(Operand.B);
            a.fill((row, column) -> (double) (1 + row + 3 * column));
            ((NcclTransport) transport)
                .nccl()
                .post(
                    List.of(new Parcel(0, a.local().memory())),
                    List.of(new Parcel(0, b.local().memory())))
                .finish();
            b.forEach((row, column, value) -> assertEquals((double) (1 + row + 3 * column), value));
            return 0;
          }
        });
  }
}
