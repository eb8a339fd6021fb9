package rankine.device.expr;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A square matrix of expressions, of size 1, 2 or 3. */
public record Matrix(Expr[][] rows) {
  /** The entry in row i and column j. */
  @FunctionalInterface
  public interface Entry {
    Expr at(int i, int j);
  }

  public static Matrix of(int size, Entry entry) {
    Expr[][] rows = new Expr[size][size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        rows[i][j] = entry.at(i, j);
      }
    }
    return new Matrix(rows);
  }

  /** Forms only the entries with i ≤ j. */
  public static Matrix symmetric(int size, Entry entry) {
    return of(size, (i, j) -> entry.at(Math.min(i, j), Math.max(i, j)));
  }

  public int size() {
    return rows.length;
  }

  public Expr at(int i, int j) {
    return rows[i][j];
  }

  public Expr[] column(int j) {
    return Arrays.stream(rows).map(row -> row[j]).toArray(Expr[]::new);
  }

  public Expr[] times(Expr[] vector) {
    return Arrays.stream(rows).map(row -> Expr.dot(row, vector)).toArray(Expr[]::new);
  }

  public Expr trace() {
    return IntStream.range(0, size()).mapToObj(i -> at(i, i)).reduce(Expr.ZERO, Expr::plus);
  }

  /** The sum of the squared entries. */
  public Expr normSquared() {
    Expr[] entries = Arrays.stream(rows).flatMap(Arrays::stream).toArray(Expr[]::new);
    return Expr.dot(entries, entries);
  }

  /** Half of {@link #normSquared}, for a symmetric matrix. */
  public Expr halfNormSquaredSymmetric() {
    Expr diagonal = Expr.ZERO;
    Expr upper = Expr.ZERO;
    for (int i = 0; i < size(); i++) {
      diagonal = at(i, i).fma(at(i, i), diagonal);
      for (int j = i + 1; j < size(); j++) {
        upper = at(i, j).fma(at(i, j), upper);
      }
    }
    return diagonal.fma(0.5, upper);
  }

  /** The inverse times the determinant. */
  public Matrix adjugate() {
    return of(size(), (i, j) -> cofactor(j, i));
  }

  public Expr cofactor(int i, int j) {
    return switch (size()) {
      case 1 -> Expr.ONE;
      case 2 -> i == j ? at(1 - i, 1 - j) : at(1 - i, 1 - j).negate();
      default ->
          at((i + 1) % 3, (j + 1) % 3)
              .fma(
                  at((i + 2) % 3, (j + 2) % 3),
                  at((i + 1) % 3, (j + 2) % 3).times(at((i + 2) % 3, (j + 1) % 3)).negate());
    };
  }

  public Expr determinant() {
    return Expr.dot(
        rows[0], IntStream.range(0, size()).mapToObj(j -> cofactor(0, j)).toArray(Expr[]::new));
  }
}
