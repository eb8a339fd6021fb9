package rankine.fem.assembly;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.Communicator;
import rankine.comm.shared.NodeCommunicatorTest;
import rankine.comm.shared.ThreadWorld;
import rankine.device.DoubleArray;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.WallKernels;
import rankine.device.kernel.ZoneKernels;
import rankine.fem.basis.Orders;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machines;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.linalg.solver.FusedConjugateGradient;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;

/** The iteration in one pass against the usual one, on a mass matrix with random weights. */
class FusedConjugateGradientTest {
  private static final class Pair {
    final Workbench bench;
    final ZoneKernels.Sweep mass;
    final Layout layout;
    final Vector inverse;
    private final DoubleArray weights;
    private @Nullable WallKernels walls;

    Pair(Workbench bench) {
      this.bench = bench;
      weights = bench.array(bench.randomTable(bench.shape.points(), 0, 1));
      mass = bench.kernels.mass(weights);
      layout = bench.spaces.continuousLayout(bench.machine);
      inverse = layout.withComponents(1).vector();
      reweigh();
    }

    void reweigh() {
      double[][] table = bench.randomTable(bench.shape.points(), 0.5, 2);
      weights.write(0, bench.batched(table), (int) weights.length());
      double[] diagonal =
          bench.spaces.assemble(
              bench.batched(bench.apply(bench.shape.values().squared().transposed(), table)));
      inverse.write(new double[][] {Arrays.stream(diagonal).map(entry -> 1 / entry).toArray()});
    }

    /**
     * Lets about a third of the free rows slide across a direction that turns from place to place.
     */
    void addWalls() {
      double[][] x = bench.spaces.nodePositions(bench.machine.team());
      int size = x.length;
      int[] rows =
          IntStream.range(0, x[0].length)
              .filter(
                  row ->
                      bench.spaces.restriction().fixed()[row] == 0
                          && Math.sin(40 * x[0][row] + 9 * x[1][row]) > 0.5)
              .toArray();
      double[] entries = new double[(rows.length + 1) * size * size];
      for (int k = 0; k < rows.length * size * size; k++) {
        double[] normal =
            SmallMatrices.unit(
                SmallMatrices.plus(
                    SmallMatrices.column(x, rows[k / size / size]),
                    1,
                    Arrays.copyOf(new double[] {0.3, -0.6, 0.2}, size)));
        entries[k] =
            (k / size % size == k % size ? 1 : 0) - normal[k / size % size] * normal[k % size];
      }
      walls =
          bench
              .machine
              .device()
              .wallKernels(new Projectors(rows, bench.machine.device().doubles(entries)));
    }

    FusedConjugateGradient fused(ConjugateGradient.Stop stop) {
      return FusedConjugateGradient.of(layout, mass, bench.partial.halo(), inverse, stop, walls)
          .orElseThrow();
    }

    double[][] rightHandSide() {
      double[][] b = bench.randomField();
      for (double[] component : b) {
        bench.spaces.shared().merge(component, Double::sum);
      }
      return b;
    }

    void compare(ConjugateGradient.Stop stop, double[][] b) {
      compare(fused(stop), stop, b);
    }

    void compare(FusedConjugateGradient fused, ConjugateGradient.Stop stop, double[][] b) {
      Vector expected = bench.nodal(b);
      ConjugateGradient.Outcome usual =
          new ConjugateGradient(layout, bench.partial.operator(mass), inverse, null, stop, walls)
              .solve(expected, expected);
      Vector found = bench.nodal(b);
      ConjugateGradient.Outcome outcome = fused.solve(found, found);
      assertEquals(usual.iterations(), outcome.iterations());
      assertEquals(usual.unconverged(), outcome.unconverged(), 1e-9 * usual.unconverged());
      Workbench.assertClose(expected.read(), found.read(), 1e-12);

      Vector again = layout.vector();
      fused.solve(bench.nodal(b), again);
      // A GPU's atomic sums come in any order.
      Workbench.assertClose(
          found.read(), again.read(), bench.machine.device().isAsynchronous() ? 1e-13 : 0);
      for (double[] component : found.read()) {
        double[] lowest = component.clone();
        bench.spaces.shared().merge(lowest, (first, _) -> first);
        assertArrayEquals(lowest, component, "the ranks' copies of a row differ");
      }
    }
  }

  private static void on(
      String device, int ranks, int threads, MeshPlan plan, int degree, Consumer<Pair> body) {
    on(device, ranks, UnaryOperator.identity(), threads, plan, degree, body);
  }

  private static void on(
      String device,
      int ranks,
      UnaryOperator<Communicator> wrap,
      int threads,
      MeshPlan plan,
      int degree,
      Consumer<Pair> body) {
    ThreadWorld.run(
        ranks,
        comm ->
            Machines.on(
                device,
                threads,
                wrap.apply(comm),
                machine -> {
                  body.accept(
                      new Pair(
                          new Workbench(machine, plan, new Orders(degree, degree - 1, -1), 1)));
                  return machine;
                }));
  }

  private static MeshPlan box(int dimension, int levels) {
    BaseMesh box =
        new BoxMesh(
            Arrays.copyOf(new long[] {3, 1, 1}, dimension),
            Arrays.copyOf(new double[] {1.5, 0.6, 0.4}, dimension));
    return new MeshPlan(box, levels, 0, new Partitioning.Graph());
  }

  @Tag("gpu")
  @ParameterizedTest(name = "{0}, {1} ranks of {2} threads, {3}D, degree {4}, -rs {5}")
  @CsvSource({
    "cpu, 1, 1, 3, 2, 2",
    "cpu, 1, 5, 3, 2, 2",
    "cpu, 5, 1, 3, 2, 2",
    "cpu, 3, 3, 3, 3, 2",
    "cpu2, 2, 3, 3, 2, 4",
    "cpu1, 2, 4, 3, 1, 4",
    "cpu2, 2, 2, 2, 4, 4",
    "cpu8, 3, 2, 2, 2, 5",
    "cpu, 2, 1, 1, 5, 3",
    "cuda, 1, 1, 3, 2, 2",
    "cuda, 3, 1, 3, 3, 1",
    "cuda, 2, 1, 3, 1, 3",
    "cuda, 1, 1, 3, 2, 5",
    "cuda, 1, 1, 3, 5, 1",
    "cuda, 1, 1, 2, 4, 3",
    "cuda, 3, 1, 2, 2, 4",
    "cuda, 2, 1, 1, 5, 3"
  })
  void hasTheUsualIterates(
      String device, int ranks, int threads, int dimension, int degree, int levels) {
    on(
        device,
        ranks,
        threads,
        box(dimension, levels),
        degree,
        pair -> {
          // x takes every other step late, so limits of both parities are tried.
          for (int limit : List.of(4, 5, 300)) {
            pair.compare(new ConjugateGradient.Stop(1e-7, limit), pair.rightHandSide());
          }
        });
  }

  /** A letter is a rank's host. The threads of all its ranks work in common memory. */
  @ParameterizedTest(name = "{0} on the hosts {1}, {2} threads each, {3}D, degree {4}, -rs {5}")
  @CsvSource({
    "cpu, aaaaa, 1, 3, 2, 2",
    "cpu, aaa, 3, 3, 3, 2",
    "cpu2, aa, 4, 2, 4, 4",
    "cpu8, aa, 2, 3, 1, 3",
    "cpu, aaaa, 1, 1, 5, 1",
    "cpu, aab, 2, 3, 2, 2",
    "cpu, abab, 1, 3, 2, 3",
    "cpu2, aabcb, 3, 3, 1, 4",
    "cpu, aaaaab, 1, 1, 3, 1",
    "cpu8, aabb, 2, 2, 3, 5"
  })
  void takesTheSameStepsInSharedMemory(
      String device, String hosts, int threads, int dimension, int degree, int levels) {
    on(
        device,
        hosts.length(),
        comm -> NodeCommunicatorTest.over(comm, hosts),
        threads,
        box(dimension, levels),
        degree,
        pair -> pair.compare(new ConjugateGradient.Stop(1e-7, 300), pair.rightHandSide()));
  }

  /** Ranks read each other's blocks as they lie, which those of another width cannot. */
  @Test
  void aHostsRanksMayDifferInTheirSimdWidth() {
    ThreadWorld.run(
        2,
        comm ->
            Machines.on(
                comm.rank() == 0 ? "cpu2" : "cpu4",
                1,
                NodeCommunicatorTest.over(comm, "aa"),
                machine -> {
                  Pair pair = new Pair(new Workbench(machine, box(3, 2), new Orders(2, 1, -1), 1));
                  pair.compare(new ConjugateGradient.Stop(1e-7, 300), pair.rightHandSide());
                  return machine;
                }));
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 1", "cpu, 2", "cuda, 1", "cuda, 2"})
  void takesUpChangedWeights(String device, int ranks) {
    on(
        device,
        ranks,
        2,
        box(3, 2),
        2,
        pair -> {
          ConjugateGradient.Stop stop = new ConjugateGradient.Stop(1e-7, 300);
          FusedConjugateGradient fused = pair.fused(stop);
          pair.reweigh();
          fused.renew();
          pair.compare(fused, stop, pair.rightHandSide());
        });
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void aComponentWithNoRightHandSideTakesNoIteration(String device) {
    on(
        device,
        2,
        1,
        box(2, 2),
        2,
        pair -> {
          double[][] b = pair.rightHandSide();
          Arrays.fill(b[1], 0);
          pair.compare(new ConjugateGradient.Stop(1e-7, 300), b);
        });
  }

  /** With two unknowns the residual vanishes at once, and its predicted norm is all round-off. */
  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void anExactEndMeetsTheTightestTolerance(String device) {
    on(
        device,
        1,
        1,
        box(1, 0),
        1,
        pair -> {
          for (int trial = 0; trial < 50; trial++) {
            double[][] b = pair.rightHandSide();
            ConjugateGradient.Stop stop = new ConjugateGradient.Stop(1e-14, 300);
            Vector expected = pair.bench.nodal(b);
            new ConjugateGradient(
                    pair.layout, pair.bench.partial.operator(pair.mass), pair.inverse, null, stop)
                .solve(expected, expected);
            Vector found = pair.bench.nodal(b);
            ConjugateGradient.Outcome outcome = pair.fused(stop).solve(found, found);
            assertTrue(outcome.iterations() <= 3 && outcome.unconverged() == 0, outcome.toString());
            Workbench.assertClose(expected.read(), found.read(), 1e-13);
          }
        });
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "cpu, 2, 1, 1",
    "cpu, 3, 1, 3",
    "cpu, 3, 3, 2",
    "cuda, 2, 1, 1",
    "cuda, 3, 1, 1",
    "cuda, 3, 2, 1"
  })
  void wallsOfAnyDirectionGiveTheUsualIterates(
      String device, int dimension, int ranks, int threads) {
    BaseMesh box =
        new BoxMesh(
            Arrays.copyOf(new long[] {3, 2, 2}, dimension),
            Arrays.copyOf(new double[] {1, 1, 1}, dimension));
    on(
        device,
        ranks,
        threads,
        new MeshPlan(box, 1, 0, new Partitioning.Graph()),
        2,
        pair -> {
          pair.addWalls();
          pair.compare(new ConjugateGradient.Stop(1e-9, 300), pair.rightHandSide());
        });
  }
}
