package rankine.device.cpu.kernels.dense;

import java.util.Arrays;
import rankine.device.BatchShape;
import rankine.device.Precision;
import rankine.device.StridedMatrices;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.BatchKernels;
import rankine.device.kernel.BatchProduct;
import rankine.support.threads.Team;

/**
 * Batched products on the heap. Operands are read where they lie; only a transposed A is copied, a
 * strip at a time. The bits of the result depend on neither the threads nor the SIMD width.
 */
public final class CpuBatchKernels implements BatchKernels {
  private static final int COLUMNS = 4;

  /** Columns of C that pass under one strip of A before the next, so that B stays in cache. */
  private static final int CHUNK = 256;

  /** Multiply-adds that are worth another thread. */
  private static final long GRAIN = 20_000;

  /** Multiply-adds on scalar code that take about as long as compiling the SIMD code. */
  private static final long WORTH_COMPILING = 200_000_000;

  private final Team team;
  private final int widest;
  private final Worker[] workers;
  private long done;

  public CpuBatchKernels(Team team, int widest) {
    this.team = team;
    this.widest = widest;
    workers = new Worker[team.size()];
    Arrays.setAll(workers, _ -> new Worker());
  }

  @Override
  public void multiply(BatchProduct product) {
    BatchShape shape = product.shape();
    long work = (long) shape.m() * shape.n() * (shape.k() + 1L) * shape.count();
    done = Math.min(done + work, WORTH_COMPILING);
    int lanes = done < WORTH_COMPILING ? 1 : widest;
    // Only AVX-512 has the registers for four vectors. The strips are made about equally tall.
    int allVectors = Math.ceilDiv(shape.m(), lanes);
    int strips = Math.ceilDiv(allVectors, lanes == 8 ? 4 : 3);
    Tile.Shape tile =
        new Tile.Shape(
            Precision.DOUBLE,
            lanes,
            Math.ceilDiv(allVectors, strips),
            shape.n() < COLUMNS ? 1 : COLUMNS,
            false);
    Tile.Code code = Tiles.of(tile);

    long tasks = (long) shape.count() * Math.ceilDiv(shape.n(), CHUNK) * strips;
    int parts = (int) Math.min(tasks, team.partsFor(work, GRAIN));
    team.run(
        parts,
        part ->
            workers[part].run(
                product, tile, code, tasks * part / parts, tasks * (part + 1) / parts));
  }

  /** One thread's arguments and scratch space. */
  private static final class Worker {
    private final Tile tile = new Tile();
    private final double[] edge = new double[4 * 8 * COLUMNS];
    private double[] strip = new double[0];

    /** A task is one strip of rows by one chunk of columns of one product. */
    void run(BatchProduct product, Tile.Shape shape, Tile.Code code, long from, long to) {
      int strips = Math.ceilDiv(product.shape().m(), shape.rows());
      int chunks = Math.ceilDiv(product.shape().n(), CHUNK);
      int row = (int) (from % strips) * shape.rows();
      int column = (int) (from / strips % chunks) * CHUNK;
      long member = from / strips / chunks;
      tile.depth = product.shape().k();
      tile.bStep = (int) product.b().rowStep();
      tile.bColumnStep = (int) product.b().columnStep();
      int packedAt = -1;
      for (long task = from; task < to; task++) {
        int rows = Math.min(shape.rows(), product.shape().m() - row);
        double[] a = CpuArray.of(product.a().array());
        tile.aAt = index(product.a(), member, row, 0);
        tile.aStep = (int) product.a().columnStep();
        // Lanes beyond the last row may read anything inside the array: their sums are dropped.
        if (product.a().transposed()
            || tile.aAt + (tile.depth - 1L) * tile.aStep + shape.rows() > a.length) {
          if (packedAt != tile.aAt || product.a().stride() != 0) {
            pack(a, (int) product.a().rowStep(), rows, shape.rows());
            packedAt = tile.aAt;
          }
          a = strip;
          tile.aAt = 0;
          tile.aStep = shape.rows();
        }
        sweep(product, shape, code, a, member, row, column);
        row += rows;
        if (row == product.shape().m()) {
          row = 0;
          column = product.shape().n() - column > CHUNK ? column + CHUNK : 0;
          member += column == 0 ? 1 : 0;
        }
      }
    }

    private static int index(StridedMatrices matrices, long member, int row, int column) {
      return (int)
          (CpuArray.ORIGIN
              + matrices.offset()
              + member * matrices.stride()
              + row * matrices.rowStep()
              + column * matrices.columnStep());
    }

    private void pack(double[] a, int rowStep, int rows, int height) {
      if (strip.length < (long) height * tile.depth) {
        strip = new double[Math.multiplyExact(height, tile.depth)];
      }
      for (int i = 0; i < rows; i++) {
        for (int l = 0; l < tile.depth; l++) {
          strip[l * height + i] = a[tile.aAt + i * rowStep + l * tile.aStep];
        }
      }
    }

    private void sweep(
        BatchProduct product,
        Tile.Shape shape,
        Tile.Code code,
        double[] a,
        long member,
        int row,
        int first) {
      double[] b = CpuArray.of(product.b().array());
      double[] c = CpuArray.of(product.c().array());
      int rows = Math.min(shape.rows(), product.shape().m() - row);
      int end = first + Math.min(CHUNK, product.shape().n() - first);
      int leading = (int) product.c().leading();
      int bAt = index(product.b(), member, 0, 0);
      int cAt = index(product.c(), member, row, 0);
      for (int column = first; column < end; column += shape.columns()) {
        // The last tile steps back over finished columns, so that it stays inside B.
        int start = Math.min(column, end - shape.columns());
        boolean whole = start == column && rows == shape.rows();
        tile.bAt = bAt + start * tile.bColumnStep;
        tile.cAt = whole ? cAt + column * leading : 0;
        tile.cColumnStep = whole ? leading : shape.rows();
        tile.alpha = whole ? product.alpha() : 1;
        tile.beta = whole ? product.beta() : 0;
        code.run(tile, a, b, whole ? c : edge);
        for (int j = column - start; !whole && j < shape.columns(); j++) {
          store(product, j * shape.rows(), c, cAt + (start + j) * leading, rows);
        }
      }
    }

    private void store(BatchProduct product, int from, double[] c, int at, int rows) {
      double alpha = product.alpha();
      double beta = product.beta();
      for (int i = 0; i < rows; i++) {
        c[at + i] = Math.fma(alpha, edge[from + i], beta == 0 ? 0 : Math.fma(beta, c[at + i], 0));
      }
    }
  }
}
