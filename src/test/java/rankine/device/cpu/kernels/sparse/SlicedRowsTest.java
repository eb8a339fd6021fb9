package rankine.device.cpu.kernels.sparse;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.device.CsrPattern;
import rankine.device.cpu.bytecode.VectorApi;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.linalg.Vector;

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
    assumeTrue(lanes <= VectorApi.LANES, "this processor's vectors are narrower");
    Random random = new Random(lanes);
    CsrPattern pattern = bands(random);
    double[] values = random.doubles(pattern.entries(), -1, 1).toArray();
    SlicedRows rows = new SlicedRows(pattern, values, 5, ROWS);
    assertTrue(
        rows.slicedEntries() > pattern.entries() / 3 && rows.slicedEntries() < pattern.entries());
    try (Machine machine = Machine.onCpu(new SingleProcess(), 1, Machines.SILENT)) {
      for (int components = 1; components <= 3; components++) {
        double[][] x =
            Stream.generate(() -> random.doubles(COLUMNS, -1, 1).toArray())
                .limit(components)
                .toArray(double[][]::new);
        Vector in = new Layout(machine, components, COLUMNS, COLUMNS).vector(x);
        Vector scalar = new Layout(machine, components, ROWS, ROWS).vector();
        Vector simd = scalar.layout().vector();
        rows.multiply(SliceKernel.SCALAR, in.local(), scalar.local());
        rows.multiply(SliceKernel.of(lanes), in.local(), simd.local());
        for (int c = 0; c < components; c++) {
          double[] plain = new double[ROWS];
          for (int row = 5; row < ROWS; row++) {
            for (int k = pattern.starts()[row]; k < pattern.starts()[row + 1]; k++) {
              plain[row] += values[k] * x[c][pattern.indices()[k]];
            }
          }
          assertArrayEquals(plain, scalar.read()[c], 1e-14);
          assertArrayEquals(scalar.read()[c], simd.read()[c]);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void interleavedComponentsGiveTheSameProduct(int components) {
    assumeTrue(InterleavedRows.WIDTH <= VectorApi.LANES, "this processor's vectors are narrower");
    Random random = new Random(components);
    CsrPattern pattern = bands(random);
    double[] values = random.doubles(pattern.entries(), -1, 1).toArray();
    try (Machine machine = Machine.onCpu(new SingleProcess(), 1, Machines.SILENT)) {
      Vector in =
          new Layout(machine, components, COLUMNS, COLUMNS)
              .vector(
                  Stream.generate(() -> random.doubles(COLUMNS, -1, 1).toArray())
                      .limit(components)
                      .toArray(double[][]::new));
      Vector plain = new Layout(machine, components, ROWS, ROWS).vector();
      Vector found = plain.layout().vector();
      new SlicedRows(pattern, values, 5, ROWS)
          .multiply(SliceKernel.SCALAR, in.local(), plain.local());
      new InterleavedRows(pattern, values, 5, ROWS)
          .multiply(SliceKernel.interleaved(), in.local(), found.local());
      for (int c = 0; c < components; c++) {
        assertArrayEquals(plain.read()[c], found.read()[c], 1e-14);
      }
    }
  }
}
