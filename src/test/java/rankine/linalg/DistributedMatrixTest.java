package rankine.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;
import rankine.device.CsrBlock;
import rankine.device.Device;
import rankine.device.DoubleArray;

public class DistributedMatrixTest {
  /** Scattered entries, a band and a dense block, so that both slices and single rows occur. */
  public static double[][] dense(int rows, int columns) {
    SplittableRandom random = new SplittableRandom(5);
    double[][] matrix = new double[rows][columns];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        boolean present =
            switch (3 * i / rows) {
              case 0 -> Math.abs(i - j) < 3;
              case 1 -> j % 2 == 0;
              default -> i % 7 != 0 && random.nextInt(4) == 0;
            };
        matrix[i][j] = present ? random.nextDouble(-1, 1) : 0;
      }
    }
    return matrix;
  }

  /** Every rank contributes an equal share of every entry, last column first. */
  public static MatrixRows assemble(Machine machine, double[][] dense) {
    Communicator comm = machine.comm();
    MatrixBuilder builder =
        new MatrixBuilder(
            machine,
            RowPartition.even(comm, dense.length),
            RowPartition.even(comm, dense[0].length));
    for (int j = dense[0].length - 1; j >= 0; j--) {
      for (int i = 0; i < dense.length; i++) {
        if (dense[i][j] != 0) {
          builder.add(i, j, dense[i][j] / comm.size());
        }
      }
    }
    return builder.build();
  }

  public static double[] wave(long first, int count, int component) {
    return IntStream.range(0, count)
        .mapToDouble(i -> Math.sin((double) (first + i) * (component + 1.5)))
        .toArray();
  }

  public static double[] times(double[][] dense, double[] x, RowPartition rows) {
    return IntStream.range(0, rows.count())
        .mapToDouble(
            i ->
                IntStream.range(0, x.length)
                    .mapToDouble(j -> dense[(int) rows.first() + i][j] * x[j])
                    .sum())
        .toArray();
  }

  /** A symmetric, diagonally dominant matrix. */
  public static double[][] definite(int size) {
    double[][] any = dense(size, size);
    double[][] matrix = new double[size][size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        matrix[i][j] -= Math.abs(any[i][j] + any[j][i]);
        matrix[i][i] += 1.1 * Math.abs(any[i][j] + any[j][i]) + 0.01;
      }
    }
    return matrix;
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "cpu, 1, 3, 401, 350",
    "cpu, 3, 2, 90, 131",
    "cpu, 5, 1, 3, 40",
    "cpu, 4, 1, 40, 2",
    "cuda, 1, 1, 401, 350",
    "cuda, 3, 1, 90, 131",
    "cuda, 5, 1, 3, 40"
  })
  void productMatchesTheDenseOne(
      String device, int ranks, int threads, int rowCount, int columnCount) {
    double[][] dense = dense(rowCount, columnCount);
    List<Long> entries =
        Machines.onRanks(
            ranks,
            device,
            threads,
            machine -> {
              MatrixRows rows = assemble(machine, dense);
              try (DistributedMatrix matrix = new DistributedMatrix(machine, rows, 2)) {
                Vector x = matrix.domain().vector();
                Vector y = matrix.range().vector();
                RowPartition columns = rows.columns();
                x.write(
                    new double[][] {
                      wave(columns.first(), columns.count(), 0),
                      wave(columns.first(), columns.count(), 1)
                    });
                matrix.multiply(x, y);
                matrix.multiply(x, y);
                for (int c = 0; c < 2; c++) {
                  assertArrayEquals(
                      times(dense, wave(0, columnCount, c), rows.rows()), y.read()[c], 1e-12);
                }
              }
              return rows.entries();
            });
    assertEquals(
        Arrays.stream(dense).flatMapToDouble(Arrays::stream).filter(value -> value != 0).count(),
        entries.stream().mapToLong(Long::longValue).sum());
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 1", "cpu, 3", "cuda, 1"})
  void transposeIsTheAdjointOfRefilledValues(String name, int threads) {
    Machines.on(
        name,
        threads,
        new SingleProcess(),
        machine -> {
          Csr csr = assemble(machine, dense(401, 350)).local();
          Device device = machine.device();
          try (CsrBlock block = csr.upload(device.sparseKernels())) {
            CsrBlock.Product transpose = block.transposeProduct();
            block.values().write(0, wave(0, csr.values().length, 3), csr.values().length);
            DoubleArray ax = device.doubles(wave(0, 401, 4));
            DoubleArray aty = device.doubles(wave(0, 350, 4));
            block.product().apply(device.doubles(wave(-2, 352, 0)), 2, ax, 0);
            transpose.apply(device.doubles(wave(0, 401, 1)), 0, aty, 0);
            assertNotEquals(0, dot(ax, wave(0, 401, 1)), 1e-3);
            assertEquals(dot(ax, wave(0, 401, 1)), dot(aty, wave(0, 350, 0)), 1e-10);
          }
          return true;
        });
  }

  private static double dot(DoubleArray array, double[] other) {
    double[] values = new double[other.length];
    array.read(0, values, values.length);
    return IntStream.range(0, values.length).mapToDouble(i -> values[i] * other[i]).sum();
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 1", "cpu, 3", "cuda, 1", "cuda, 2"})
  void conjugateGradientsSolveEachComponent(String device, int ranks) {
    double[][] dense = definite(61);
    Machines.onRanks(
        ranks,
        device,
        1,
        machine -> {
          MatrixRows rows = assemble(machine, dense);
          RowPartition own = rows.rows();
          try (DistributedMatrix matrix = new DistributedMatrix(machine, rows, 2)) {
            Vector x = matrix.range().vector();
            x.write(new double[][] {new double[own.count()], times(dense, wave(0, 61, 1), own)});
            matrix.solver(rows.diagonal(), new ConjugateGradient.Stop(1e-13, 200)).solve(x, x);
            assertArrayEquals(new double[own.count()], x.read()[0]);
            assertArrayEquals(wave(own.first(), own.count(), 1), x.read()[1], 1e-10);
          }
          return true;
        });
  }

  @Test
  void ownersSkipRanksWithoutRows() {
    ThreadWorld.run(
        4,
        comm -> {
          RowPartition rows = RowPartition.ofCounts(comm, comm.rank() % 2 * Integer.MAX_VALUE);
          assertEquals(
              List.of(1, 1, 3, 3),
              LongStream.of(0, Integer.MAX_VALUE - 1, Integer.MAX_VALUE, rows.total() - 1)
                  .mapToObj(rows::owner)
                  .toList());
          return assertThrows(IndexOutOfBoundsException.class, () -> rows.owner(rows.total()));
        });
  }
}
