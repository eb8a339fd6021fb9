package rankine.fem.assembly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.device.kernel.Tally;
import rankine.fem.basis.Orders;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machines;
import rankine.linalg.Operator;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.linalg.solver.SuccessiveSolver;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;

/** The first guess, on a mass matrix with random weights. */
class SuccessiveSolverTest {
  private static final double TOLERANCE = 1e-8;

  private static final class Series {
    final Workbench bench;
    final Operator mass;
    final double[] inverse;
    final SuccessiveSolver solver;

    Series(Workbench bench, int limit) {
      this.bench = bench;
      double[][] weights = bench.randomTable(bench.shape.points(), 0.5, 2);
      mass = bench.partial.operator(bench.kernels.mass(bench.array(weights)));
      double[][] diagonal = bench.apply(bench.shape.values().transposed().squared(), weights);
      inverse =
          Arrays.stream(bench.spaces.assemble(bench.batched(diagonal))).map(d -> 1 / d).toArray();
      Layout layout = bench.spaces.continuousLayout(bench.machine);
      Vector onDevice = layout.withComponents(1).vector();
      onDevice.write(new double[][] {inverse});
      solver =
          new SuccessiveSolver(
              new ConjugateGradient(
                  layout, mass, onDevice, null, new ConjugateGradient.Stop(TOLERANCE, limit)));
    }

    double norm(double[] vector) {
      double sum = 0;
      for (int row = 0; row < vector.length; row++) {
        sum += vector[row] * inverse[row] * vector[row];
      }
      return Math.sqrt(sum);
    }

    /** Checks each component's true residual against its own right-hand side. */
    int solve(double[][] b) {
      Vector x = bench.nodal(b);
      ConjugateGradient.Outcome outcome = solver.solve(x);
      Vector product = x.layout().vector();
      mass.apply(
          x, product, new Tally(bench.machine.device().doubles(new double[] {1, 1, 0, 0}), 0, 2));
      for (int c = 0; c < b.length; c++) {
        double residual = norm(SmallMatrices.plus(b[c], -1, product.read()[c]));
        assertTrue(residual <= 1.001 * TOLERANCE * norm(b[c]), "residual " + residual);
      }
      assertEquals(0, outcome.unconverged());
      return outcome.iterations();
    }
  }

  private static void on(String device, int limit, Consumer<Series> body) {
    BoxMesh box = new BoxMesh(new long[] {3, 2}, new double[] {1, 1});
    MeshPlan plan = new MeshPlan(box, 1, 0, new Partitioning.Graph());
    Machines.on(
        device,
        1,
        new SingleProcess(),
        machine -> {
          body.accept(new Series(new Workbench(machine, plan, new Orders(2, 1, -1), 1), limit));
          return machine;
        });
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void eachComponentIsFittedByItselfAndMeetsItsOwnTest(String device) {
    on(
        device,
        300,
        series -> {
          double[][] first = series.bench.randomField();
          double[][] second = series.bench.randomField();
          int fromZero = series.solve(first);
          series.solve(second);
          for (int turn = 1; turn < 9; turn++) {
            double[][] mixed = {
              SmallMatrices.plus(first[0], turn, second[0]),
              SmallMatrices.scaled(1e-30, SmallMatrices.plus(second[1], -turn, first[1]))
            };
            assertTrue(5 * series.solve(mixed) < fromZero);
          }
          series.solve(new double[][] {first[0], new double[first[1].length]});
          series.solve(series.bench.randomField());
        });
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void aStageThatIsNotFiniteSpoilsNoLaterSolve(String device) {
    on(
        device,
        300,
        series -> {
          double[][] b = series.bench.randomField();
          int fromZero = series.solve(b);
          for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY, 1e200}) {
            double[][] spoilt = series.bench.randomField();
            spoilt[1][17] = bad;
            series.solver.solve(series.bench.nodal(spoilt));
            assertTrue(5 * series.solve(b) < fromZero);
          }
        });
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void aSolveThatWasCutShortIsNoGuess(String device) {
    on(
        device,
        3,
        series -> {
          double[][] b = series.bench.randomField();
          Vector first = series.bench.nodal(b);
          Vector second = series.bench.nodal(b);
          assertTrue(series.solver.solve(first).unconverged() > 1);
          assertTrue(series.solver.solve(second).unconverged() > 1);
          Workbench.assertClose(first.read(), second.read(), 1e-12);
        });
  }
}
