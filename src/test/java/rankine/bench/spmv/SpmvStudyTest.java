package rankine.bench.spmv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.linalg.Machines;
import rankine.linalg.MatrixRows;
import rankine.linalg.RowPartition;

class SpmvStudyTest {
  /**
   * A full grid of side n has (3n - 2)^d entries for a box, n^d + 2d (n - 1) n^(d-1) for a star.
   */
  @ParameterizedTest
  @CsvSource({"5, 36, 156", "9, 36, 256", "7, 64, 352", "27, 64, 1000", "27, 1, 1"})
  void stencilsHaveTheirEntries(int points, int rows, int entries) {
    int[] count = {0};
    new Stencil(points, rows)
        .forEach(RowPartition.even(new SingleProcess(), rows), (_, _, _) -> count[0]++);
    assertEquals(entries, count[0]);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 9, 7, 27})
  void stencilsStaySymmetricWithAShortLastLayer(int points) {
    for (int rows = 1; rows < 70; rows++) {
      double[][] dense = new double[rows][rows];
      new Stencil(points, rows)
          .forEach(
              RowPartition.even(new SingleProcess(), rows),
              (row, column, value) -> dense[(int) row][(int) column] += value);
      for (int i = 0; i < rows; i++) {
        assertEquals(points - 1, dense[i][i]);
        for (int j = 0; j < i; j++) {
          assertEquals(dense[j][i], dense[i][j]);
        }
      }
    }
  }

  @Test
  void theCheckSeesOneWrongEntry() {
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          Stencil stencil = new Stencil(7, 100);
          RowPartition own = RowPartition.even(machine.comm(), 100);
          MatrixRows rows = stencil.build(machine, own, own);
          rows.local().values()[77] += 1e-8;
          try (CoreBackend backend = new CoreBackend(machine, rows)) {
            SpmvStudy study = new SpmvStudy(machine.comm(), stencil, rows, backend);
            backend.multiply();
            assertTrue(study.error() > SpmvStudy.TOLERANCE);
          }
          return true;
        });
  }
}
