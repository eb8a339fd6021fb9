package rankine.device.cpu.kernels.sparse;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.device.CsrPattern;
import rankine.device.cpu.Simd;

class SlicedRowsTest {
  private static final int ROWS = 300;
  private static final int COLUMNS = 400;

  /** Runs of 1 to 20 rows, each with the columns of the row before plus 1; some runs are empty. */
  private static CsrPattern bands(Random random) {
    int[] starts = new int[ROWS + 1];
    IntArrayList indices = new IntArrayList();
    for (int row = 0; row < ROWS; ) {
      int[] columns = random.ints(random.nextInt(12), 0, COLUMNS - 19).distinct().toArray();
      for (int shift = 0, run = 1 + random.nextInt(20); shift < run && row < ROWS; shift++) {
        for (int column : columns) {
          indices.add(column + shift);
        }
        starts[++row] = indices.size();
      }
    }
    return new CsrPattern(COLUMNS, starts, indices.toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8})
  void everyWidthGivesTheBitsOfTheScalarProduct(int lanes) {
    assumeTrue(lanes <= Simd.widest().lanes(), "this processor's vectors are narrower");
    Random random = new Random(lanes);
    CsrPattern pattern = bands(random);
    double[] values = random.doubles(pattern.entries(), -1, 1).toArray();
    double[] x = random.doubles(3 + COLUMNS, -1, 1).toArray();
    double[] plain = new double[1 + ROWS];
    for (int row = 5; row < ROWS; row++) {
      for (int k = pattern.starts()[row]; k < pattern.starts()[row + 1]; k++) {
        plain[1 + row] += values[k] * x[3 + pattern.indices()[k]];
      }
    }
    SlicedRows rows = new SlicedRows(pattern, values, 5, ROWS);
    assertTrue(
        rows.slicedEntries() > pattern.entries() / 3 && rows.slicedEntries() < pattern.entries());
    double[] scalar = new double[plain.length];
    double[] simd = new double[plain.length];
    rows.multiply(SliceKernel.SCALAR, x, 3, scalar, 1);
    rows.multiply(SliceKernel.of(lanes), x, 3, simd, 1);
    assertArrayEquals(plain, scalar, 1e-14);
    assertArrayEquals(scalar, simd);
  }
}
