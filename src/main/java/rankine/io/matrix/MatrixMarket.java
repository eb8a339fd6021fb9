package rankine.io.matrix;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import rankine.support.Text;

/**
 * A sparse matrix in Matrix Market's coordinate format, plain or compressed by gzip. Its entries
 * are streamed from the file, so that each rank can keep only its own.
 *
 * @param stored the entries that the file lists
 */
public record MatrixMarket(
    Path file, Field field, Symmetry symmetry, long rows, long columns, long stored) {
  private static final long MAX_EXTENT = 1L << 48;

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
      return header(file, lines);
    }
  }

  private static MatrixMarket header(Path file, NumberedLines lines) {
    List<String> banner = lines.next() ? lines.words() : List.of();
    if (banner.size() != 5
        || !banner.get(0).equalsIgnoreCase("%%MatrixMarket")
        || !banner.get(1).equalsIgnoreCase("matrix")) {
      throw lines.error(
          "a Matrix Market file begins like '%%MatrixMarket matrix coordinate real general'");
    }
    if (!banner.get(2).equalsIgnoreCase("coordinate")) {
      throw lines.error("the format is '" + banner.get(2) + "', but only coordinate is read");
    }
    Field field = named(Field.values(), banner.get(3), lines);
    Symmetry symmetry = named(Symmetry.values(), banner.get(4), lines);
    if (!nextData(lines) || lines.words().size() != 3) {
      throw lines.error("expected the numbers of rows, columns and entries");
    }
    long rows = whole(lines, 0, "the number of rows", 1, MAX_EXTENT);
    long columns = whole(lines, 1, "the number of columns", 1, MAX_EXTENT);
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw lines.error("a " + spelling(symmetry) + " matrix must be square");
    }
    return new MatrixMarket(
        file,
        field,
        symmetry,
        rows,
        columns,
        whole(lines, 2, "the number of entries", 0, MAX_EXTENT));
  }

  private static String spelling(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static <T extends Enum<T>> T named(T[] choices, String word, NumberedLines lines) {
    return Arrays.stream(choices)
        .filter(choice -> spelling(choice).equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () ->
                lines.error(
                    "'"
                        + word
                        + "' must be one of "
                        + Arrays.stream(choices)
                            .map(MatrixMarket::spelling)
                            .collect(Collectors.joining(", "))));
  }

  /** Skips comments and blank lines. */
  private static boolean nextData(NumberedLines lines) {
    while (lines.next()) {
      if (!lines.words().isEmpty() && !lines.words().getFirst().startsWith("%")) {
        return true;
      }
    }
    return false;
  }

  private static long whole(NumberedLines lines, int place, String what, long least, long most) {
    String word = lines.words().get(place);
    try {
      long value = Long.parseLong(word);
      if (value >= least && value <= most) {
        return value;
      }
    } catch (NumberFormatException e) {
      // The message below covers it.
    }
    throw lines.error(
        Text.format(
            "%s is '%s', but must be a whole number from %d to %d", what, word, least, most));
  }

  /** The most entries that {@link #read} gives, mirror images included. */
  public long mostEntries() {
    return symmetry == Symmetry.GENERAL ? stored : 2 * stored;
  }

  /** Gives every entry, and the mirror images that the symmetry implies. */
  public void read(Sink sink) {
    try (NumberedLines lines = new NumberedLines(file)) {
      if (!header(file, lines).equals(this)) {
        throw lines.error("the file changed while it was in use");
      }
      int triangle = 0;
      for (long entry = 0; entry < stored; entry++) {
        if (!nextData(lines)) {
          throw lines.error("the file ends after " + entry + " of its " + stored + " entries");
        }
        double value = value(lines);
        long row = whole(lines, 0, "the row", 1, rows) - 1;
        long column = whole(lines, 1, "the column", 1, columns) - 1;
        sink.accept(row, column, value);
        if (symmetry != Symmetry.GENERAL && row != column) {
          // With both triangles listed, every entry would count twice.
          if (triangle == -Long.signum(row - column)) {
            throw lines.error(
                "a "
                    + spelling(symmetry)
                    + " matrix lists one triangle, and this entry is in the other");
          }
          triangle = Long.signum(row - column);
          long mirroredRow = column;
          long mirroredColumn = row;
          sink.accept(mirroredRow, mirroredColumn, symmetry == Symmetry.SYMMETRIC ? value : -value);
        } else if (symmetry == Symmetry.SKEW_SYMMETRIC && value != 0) {
          throw lines.error("a skew-symmetric matrix has zeros on its diagonal");
        }
      }
      if (nextData(lines)) {
        throw lines.error("there are more entries than the " + stored + " declared");
      }
    }
  }

  private double value(NumberedLines lines) {
    if (lines.words().size() != (field == Field.PATTERN ? 2 : 3)) {
      throw lines.error(
          field == Field.PATTERN
              ? "expected a row and a column"
              : "expected a row, a column and a value");
    }
    return switch (field) {
      case PATTERN -> 1;
      case INTEGER -> (double) whole(lines, 2, "the value", Long.MIN_VALUE, Long.MAX_VALUE);
      case REAL -> real(lines, lines.words().get(2));
    };
  }

  private static double real(NumberedLines lines, String word) {
    try {
      // Fortran writes exponents with D, and Java would take a last letter for a type.
      double value = Double.parseDouble(word.replace('D', 'e').replace('d', 'e'));
      if (Double.isFinite(value) && !Character.isLetter(word.charAt(word.length() - 1))) {
        return value;
      }
    } catch (NumberFormatException e) {
      // The message below covers it.
    }
    throw lines.error("the value is '" + word + "', but must be a finite number");
  }
}
