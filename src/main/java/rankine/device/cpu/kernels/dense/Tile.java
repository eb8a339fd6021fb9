package rankine.device.cpu.kernels.dense;

import rankine.device.Precision;

/**
 * The innermost kernel of a matrix product: a block of C that stays in registers while k passes.
 * Each entry is a chain of fused multiply-adds in the order of k, so every form gives the same
 * bits. The fields are the arguments, which one thread sets and keeps between calls.
 */
final class Tile {
  /** The parent of every generated kernel. */
  abstract static class Code {
    /** C ← α A B + β C on arrays of the shape's precision; with β = 0, C is not read. */
    abstract void run(Tile tile, Object a, Object b, Object c);
  }

  /**
   * A block of {@code vectors × lanes} rows.
   *
   * @param packed whether B's columns are adjacent and β is 1, which keeps a large tile within what
   *     the JIT compiler inlines
   */
  record Shape(Precision precision, int lanes, int vectors, int columns, boolean packed) {
    int rows() {
      return lanes * vectors;
    }
  }

  int depth;
  int aAt;
  int aStep;
  int bAt;
  int bStep;
  int bColumnStep;
  int cAt;
  int cColumnStep;
  double alpha;
  double beta;
}
