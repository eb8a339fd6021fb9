package rankine.io.matrix;

import java.nio.file.Path;

/**
 * A real matrix in a Matrix Market file, which may be compressed or in an archive. Its entries are
 * streamed from the file, so that each rank can keep only its own.
 *
 * @param array whether the file lists values alone, column by column
 * @param stored the entries that the file lists; in the array format, zeros too
 */
public record MatrixMarket(
    Path file,
    boolean array,
    Field field,
    Symmetry symmetry,
    long rows,
    long columns,
    long stored) {
  /** What follows an entry's row and column; a pattern's entries are 1. */
  public enum Field {
    REAL,
    INTEGER,
    PATTERN
  }

  /** What an entry off the diagonal implies for its mirror image. */
  public enum Symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW_SYMMETRIC
  }

  /** Takes entries, with rows and columns numbered from 0. */
  @FunctionalInterface
  public interface Sink {
    void accept(long row, long column, double value);
  }

  /** Reads the header only. */
  public static MatrixMarket open(Path file) {
    try (NumberedLines lines = new NumberedLines(file)) {
      return MatrixHeader.read(file, lines);
    }
  }

  /** The most entries that {@link #read} gives, mirror images included. */
  public long mostEntries() {
    return symmetry == Symmetry.GENERAL ? stored : 2 * stored;
  }

  /** Gives every entry, and the mirror images that the symmetry implies, but no array's zeros. */
  public void read(Sink sink) {
    try (NumberedLines lines = new NumberedLines(file)) {
      if (!MatrixHeader.read(file, lines).equals(this)) {
        throw lines.refusal("the file changed while it was in use. Run again.");
      }
      if (array) {
        readArray(lines, sink);
      } else {
        readCoordinates(lines, sink);
      }
      if (lines.nextData()) {
        throw lines.error("there are more entries than the " + stored + " declared");
      }
    }
  }

  /** Column by column; with a symmetry, only the lower triangle is listed. */
  private void readArray(NumberedLines lines, Sink sink) {
    long entry = 0;
    for (long column = 0; entry < stored; column++) {
      long top =
          switch (symmetry) {
            case GENERAL -> 0;
            case SYMMETRIC -> column;
            case SKEW_SYMMETRIC -> column + 1;
          };
      for (long row = top; row < rows; row++) {
        nextEntry(lines, entry++, 1, "one value a line, column by column");
        double value = value(lines, 0);
        if (value != 0) {
          give(sink, row, column, value);
        }
      }
    }
  }

  private void readCoordinates(NumberedLines lines, Sink sink) {
    boolean pattern = field == Field.PATTERN;
    String form = pattern ? "a row and a column" : "a row, a column and a value";
    int triangle = 0;
    for (long entry = 0; entry < stored; entry++) {
      nextEntry(lines, entry, pattern ? 2 : 3, form);
      double value = pattern ? 1 : value(lines, 2);
      long row = lines.whole(0, "the row", 1, rows) - 1;
      long column = lines.whole(1, "the column", 1, columns) - 1;
      if (symmetry != Symmetry.GENERAL && row != column) {
        // With both triangles listed, every entry would count twice.
        if (triangle == -Long.signum(row - column)) {
          throw lines.error(
              "a %ssymmetric matrix lists one triangle, and this entry is in the other",
              symmetry == Symmetry.SYMMETRIC ? "" : "skew-");
        }
        triangle = Long.signum(row - column);
      } else if (symmetry == Symmetry.SKEW_SYMMETRIC && value != 0) {
        throw lines.error("a skew-symmetric matrix has zeros on its diagonal");
      }
      give(sink, row, column, value);
    }
  }

  private void nextEntry(NumberedLines lines, long entry, int words, String form) {
    if (!lines.nextData()) {
      throw lines.error("the file ends after " + entry + " of its " + stored + " entries");
    }
    if (lines.words() != words) {
      throw lines.error("expected " + form);
    }
  }

  private double value(NumberedLines lines, int place) {
    double value = lines.value(place);
    boolean whole = field == Field.INTEGER;
    if (!Double.isFinite(value) || (whole && value != Math.rint(value))) {
      throw lines.error(
          "the value is '%s', but must be a %s",
          lines.word(place), whole ? "whole number" : "finite number, such as -1.5e3");
    }
    return value;
  }

  private void give(Sink sink, long i, long j, double value) {
    sink.accept(i, j, value);
    if (symmetry != Symmetry.GENERAL && i != j) {
      sink.accept(j, i, symmetry == Symmetry.SYMMETRIC ? value : -value);
    }
  }
}
