package rankine.device.dense;

import java.util.function.Consumer;

/** C ← α op(A) op(B) + β C on one rank; with β = 0, C is not read. */
public record Product(
    double alpha, Block a, boolean transposeA, Block b, boolean transposeB, double beta, Block c) {
  public long m() {
    return c.rows();
  }

  public long n() {
    return c.columns();
  }

  public long k() {
    return transposeA ? a.rows() : a.columns();
  }

  public double multiplyAdds() {
    return (double) m() * (double) n() * (double) k();
  }

  /** A box of the product. Only a box that starts at k = 0 applies β; the others add. */
  public Product part(long row, long m, long column, long n, long depth, long k) {
    return new Product(
        alpha,
        transposeA ? a.part(depth, k, row, m) : a.part(row, m, depth, k),
        transposeA,
        transposeB ? b.part(column, n, depth, k) : b.part(depth, k, column, n),
        transposeB,
        depth == 0 ? beta : 1,
        c.part(row, m, column, n));
  }

  /** Hands over boxes, in the order of k, whose sizes and leading dimensions are within a limit. */
  public void inPieces(long limit, Consumer<Product> consumer) {
    boolean wideA = a.leading() > limit;
    boolean wideB = b.leading() > limit;
    // A single column has no leading dimension to speak of.
    long m = wideA && transposeA ? 1 : limit;
    long n = c.leading() > limit || (wideB && !transposeB) ? 1 : limit;
    long k = (wideA && !transposeA) || (wideB && transposeB) ? 1 : limit;
    inBoxes(m, n, k, consumer);
  }

  /** Hands over boxes of at most that size, with k running fastest. */
  public void inBoxes(long m, long n, long k, Consumer<Product> consumer) {
    for (long column = 0; column < n(); column += n) {
      for (long row = 0; row < m(); row += m) {
        for (long depth = 0; depth < k(); depth += k) {
          consumer.accept(
              part(
                  row,
                  Math.min(m, m() - row),
                  column,
                  Math.min(n, n() - column),
                  depth,
                  Math.min(k, k() - depth)));
        }
      }
    }
  }
}
