package rankine.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.SingleProcess;
import rankine.device.BatchShape;
import rankine.device.Device;
import rankine.device.StridedMatrices;

class BatchedGemmTest {
  @SuppressWarnings("ArrayRecordComponent")
  private record Operand(double[] values, StridedMatrices matrices) {
    static Operand random(
        Random random, Device device, int rows, int columns, int count, boolean shared) {
      boolean transposed = random.nextInt(3) == 0;
      int leading = (transposed ? columns : rows) + random.nextInt(2);
      int stride = leading * (transposed ? rows : columns) + random.nextInt(2);
      int offset = random.nextInt(3);
      double[] values = random.doubles(offset + (long) stride * count, -1, 1).toArray();
      return new Operand(
          values,
          new StridedMatrices(
              device.doubles(values), offset, leading, shared ? 0 : stride, transposed));
    }

    int index(int member, int row, int column) {
      return (int)
          (matrices.offset()
              + member * matrices.stride()
              + row * matrices.rowStep()
              + column * matrices.columnStep());
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu1, 1", "cpu, 2", "cpu4, 3", "cuda, 1"})
  void everyDeviceGivesTheBitsOfTheDefinition(String device, int threads) {
    Machines.on(
        device,
        threads,
        new SingleProcess(),
        machine -> {
          BatchedGemm gemm = new BatchedGemm(machine.device());
          Random random = new Random(1);
          for (int trial = 0; trial < 160; trial++) {
            if (trial == 40) {
              moveToSimd(gemm, machine.device());
            }
            int n = trial % 10 == 0 ? 255 + random.nextInt(6) : random.nextInt(11);
            compare(
                gemm,
                machine.device(),
                random,
                new BatchShape(random.nextInt(45), n, random.nextInt(14), random.nextInt(6)));
          }
          return 0;
        });
  }

  private static void moveToSimd(BatchedGemm gemm, Device device) {
    StridedMatrices zeros = StridedMatrices.of(device.doubles(360_000), 600);
    gemm.multiply(
        new BatchShape(600, 600, 600, 1),
        1,
        zeros,
        zeros,
        0,
        StridedMatrices.of(device.doubles(360_000), 600));
  }

  private static void compare(BatchedGemm gemm, Device device, Random random, BatchShape shape) {
    Operand a =
        Operand.random(random, device, shape.m(), shape.k(), shape.count(), random.nextBoolean());
    Operand b =
        Operand.random(random, device, shape.k(), shape.n(), shape.count(), random.nextInt(4) == 0);
    Operand c = Operand.random(random, device, shape.m(), shape.n(), shape.count(), false);
    double alpha = random.nextDouble(-2, 2);
    double beta = random.nextBoolean() ? 0 : random.nextDouble(-2, 2);
    if (beta == 0) {
      Arrays.fill(c.values, Double.NaN);
      c.matrices.array().write(0, c.values, c.values.length);
    }
    for (int z = 0; z < shape.count(); z++) {
      for (int i = 0; i < shape.m(); i++) {
        for (int j = 0; j < shape.n(); j++) {
          double sum = 0;
          for (int l = 0; l < shape.k(); l++) {
            sum = Math.fma(a.values[a.index(z, i, l)], b.values[b.index(z, l, j)], sum);
          }
          int at = c.index(z, i, j);
          c.values[at] = Math.fma(alpha, sum, beta == 0 ? 0 : beta * c.values[at]);
        }
      }
    }
    gemm.multiply(shape, alpha, a.matrices, b.matrices, beta, c.matrices);
    double[] found = new double[c.values.length];
    c.matrices.array().read(0, found, found.length);
    assertArrayEquals(c.values, found, shape.toString());
  }

  @Test
  void refusesMatricesBeyondTheirArray() {
    Machines.on(
        "cpu1",
        1,
        new SingleProcess(),
        machine -> {
          StridedMatrices four = StridedMatrices.of(machine.device().doubles(4), 2);
          return assertThrows(
              IllegalArgumentException.class,
              () ->
                  new BatchedGemm(machine.device())
                      .multiply(new BatchShape(2, 2, 2, 1), 1, four.at(1), four, 0, four));
        });
  }
}
