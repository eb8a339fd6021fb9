package rankine.device.cpu.kernels.dense;

import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import rankine.device.Precision;
import rankine.device.cpu.Simd;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.dense.Block;
import rankine.device.dense.Product;

/**
 * One thread's product without a BLAS. Panels of A and B are packed into arrays in the order in
 * which a {@link Tile} reads them: A's stays in the L2 cache, and a sliver of B's in L1.
 */
public final class PackedProduct {
  private static final int HEIGHT = 192;
  private static final int WIDTH = 1024;
  private static final int DEPTH = 256;

  private final Tile.Shape shape;
  private final Tile.Code code;
  private final Tile tile = new Tile();
  private final int bytes;
  private final Panel a = new Panel();
  private final Panel b = new Panel();
  private final Panel c = new Panel();
  private final Panel line = new Panel();

  /** An array of the product's precision that grows as needed. */
  private final class Panel {
    Object array = new double[0];
    MemorySegment memory = MemorySegment.NULL;

    void reserve(int length) {
      if (memory.byteSize() < (long) bytes * (origin() + length)) {
        array =
            bytes == Double.BYTES ? new double[origin() + length] : new float[origin() + length];
        memory =
            array instanceof double[] doubles
                ? MemorySegment.ofArray(doubles)
                : MemorySegment.ofArray((float[]) array);
      }
    }
  }

  public PackedProduct(Precision precision, Simd simd) {
    int lanes = simd.lanes() == 1 ? 1 : simd.lanes() * Double.BYTES / precision.bytes();
    // 24 sums for the 32 registers of AVX-512, and 12 for 16 registers.
    shape = new Tile.Shape(precision, lanes, 3, simd.lanes() == 8 ? 8 : 4, true);
    code = Tiles.of(shape);
    bytes = precision.bytes();
  }

  /** The index that starts a cache line. */
  private int origin() {
    return CpuArray.ORIGIN * Double.BYTES / bytes;
  }

  public long heldBytes() {
    return Stream.of(a, b, c, line).mapToLong(panel -> panel.memory.byteSize()).sum();
  }

  /** Adds α op(A) op(B) to C; the caller has applied β. */
  public void accumulate(Product whole) {
    whole.inBoxes(
        whole.m(),
        WIDTH,
        DEPTH,
        panel -> {
          pack(panel.b(), panel.transposeB(), shape.columns(), b);
          panel.inBoxes(
              HEIGHT,
              WIDTH,
              DEPTH,
              box -> {
                pack(box.a(), !box.transposeA(), shape.rows(), a);
                sweep(box);
              });
        });
  }

  /**
   * Packs slivers of that width, each with k running slowest. What pads the last one is never
   * stored.
   *
   * @param columnsAreK whether the stored columns are numbered by k
   */
  private void pack(Block block, boolean columnsAreK, int width, Panel panel) {
    int rows = (int) block.rows();
    int depth = columnsAreK ? (int) block.columns() : rows;
    panel.reserve(Math.ceilDiv(columnsAreK ? rows : (int) block.columns(), width) * width * depth);
    line.reserve(rows);
    for (int j = 0; j < block.columns(); j++) {
      MemorySegment.copy(
          block.memory(), j * block.leading() * bytes, line.memory, 0, (long) rows * bytes);
      if (columnsAreK) {
        for (int i = 0; i < rows; i += width) {
          System.arraycopy(
              line.array,
              i,
              panel.array,
              origin() + i * depth + j * width,
              Math.min(width, rows - i));
        }
      } else {
        spread(rows, panel.array, origin() + j / width * width * depth + j % width, width);
      }
    }
  }

  private void spread(int count, Object target, int at, int step) {
    if (target instanceof double[] doubles) {
      double[] source = (double[]) line.array;
      for (int i = 0; i < count; i++) {
        doubles[at + i * step] = source[i];
      }
    } else {
      float[] source = (float[]) line.array;
      float[] floats = (float[]) target;
      for (int i = 0; i < count; i++) {
        floats[at + i * step] = source[i];
      }
    }
  }

  private void sweep(Product box) {
    int m = (int) box.m();
    int height = Math.ceilDiv(m, shape.rows()) * shape.rows();
    c.reserve(height * shape.columns());
    tile.depth = (int) box.k();
    tile.aStep = shape.rows();
    tile.bStep = shape.columns();
    tile.cColumnStep = height;
    tile.alpha = box.alpha();

    MemorySegment target = box.c().memory();
    long leading = box.c().leading();
    for (int column = 0; column < box.n(); column += shape.columns()) {
      long columns = Math.min(shape.columns(), box.n() - column);
      for (long j = 0; j < columns; j++) {
        MemorySegment.copy(
            target,
            (column + j) * leading * bytes,
            c.memory,
            (origin() + j * height) * bytes,
            (long) m * bytes);
      }
      tile.bAt = origin() + column * tile.depth;
      for (int row = 0; row < m; row += shape.rows()) {
        tile.aAt = origin() + row * tile.depth;
        tile.cAt = origin() + row;
        code.run(tile, a.array, b.array, c.array);
      }
      for (long j = 0; j < columns; j++) {
        MemorySegment.copy(
            c.memory,
            (origin() + j * height) * bytes,
            target,
            (column + j) * leading * bytes,
            (long) m * bytes);
      }
    }
  }
}
