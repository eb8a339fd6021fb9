package rankine.io.matrix;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import rankine.io.matrix.MatrixMarket.Field;
import rankine.io.matrix.MatrixMarket.Symmetry;
import rankine.support.BadInputException;

/** Reads the banner and the line of sizes of a Matrix Market file. */
final class MatrixHeader {
  private static final long MAX_EXTENT = 1L << 48;

  private MatrixHeader() {}

  static MatrixMarket read(Path file, NumberedLines lines) {
    List<String> banner = banner(file, lines);
    boolean array =
        switch (banner.get(2)) {
          case "coordinate" -> false;
          case "array" -> true;
          default -> throw notOneOf(lines, 2, "coordinate, array");
        };
    Field field = field(banner.get(3), lines);
    Symmetry symmetry = symmetry(banner.get(4), lines);
    if (array && field == Field.PATTERN) {
      throw lines.error("an array lists values, so it cannot be a pattern");
    }
    if (!lines.nextData() || lines.words() != (array ? 2 : 3)) {
      throw lines.error(
          "expected the numbers of rows" + (array ? " and columns" : ", columns and entries"));
    }
    long rows = lines.whole(0, "the number of rows", 1, MAX_EXTENT);
    long columns = lines.whole(1, "the number of columns", 1, MAX_EXTENT / (array ? rows : 1));
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw lines.error("a " + banner.get(4) + " matrix must be square");
    }
    long stored =
        array
            ? switch (symmetry) {
              case GENERAL -> rows * columns;
              case SYMMETRIC -> rows * (rows + 1) / 2;
              case SKEW_SYMMETRIC -> rows * (rows - 1) / 2;
            }
            : lines.whole(2, "the number of entries", 0, MAX_EXTENT);
    return new MatrixMarket(file, array, field, symmetry, rows, columns, stored);
  }

  /**
   * The banner's words in lower case. Comments may surround them, and C's printf makes one % of
   * two.
   */
  private static List<String> banner(Path file, NumberedLines lines) {
    List<String> words = List.of();
    while (words.isEmpty() || !words.getFirst().matches("%+matrixmarket")) {
      if (!words.isEmpty() && !lines.isComment(0)) {
        throw foreign(file, words.getFirst(), lines);
      }
      if (!lines.next()) {
        throw lines.refusal(
            "the file is empty, or holds only comments. Copy or export the matrix again.");
      }
      words =
          IntStream.range(0, lines.words())
              .mapToObj(place -> lines.word(place).toLowerCase(Locale.ROOT))
              .toList();
    }
    if (words.size() > 1 && words.get(1).equals("vector")) {
      throw lines.refusal("this is a Matrix Market vector. Give a matrix.");
    }
    if (words.size() < 5 || !words.get(1).equals("matrix")) {
      throw lines.error(
          "a Matrix Market file begins like '%%MatrixMarket matrix coordinate real general'");
    }
    return words;
  }

  private static BadInputException foreign(Path file, String first, NumberedLines lines) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    String format;
    if (first.equals("matlab")) {
      format = "MATLAB's format (.mat)";
    } else if (first.equals("?hdf")) {
      format = "HDF5";
    } else if (name.matches(".*\\.(rb|hb|[rpci][suhzr]a)(\\.\\w+)?")) {
      format = "Harwell-Boeing or Rutherford-Boeing format";
    } else {
      return lines.refusal(
          "a Matrix Market file begins like '%%%%MatrixMarket matrix coordinate real general', and this one with '%s'. Add that line, or convert the matrix, as with scipy.io.mmwrite.",
          lines.word(0));
    }
    return lines.refusal(
        "this is %s, which is not supported. Convert it to Matrix Market, as with scipy.io.mmwrite, or download that form.",
        format);
  }

  private static Field field(String word, NumberedLines lines) {
    return switch (word) {
      case "real", "double" -> Field.REAL;
      case "integer", "unsigned-integer" -> Field.INTEGER;
      case "pattern" -> Field.PATTERN;
      case "complex" ->
          throw lines.refusal(
              "complex values are not supported. Give a real matrix, such as this one's real part.");
      default -> throw notOneOf(lines, 3, "real, integer, pattern");
    };
  }

  private static Symmetry symmetry(String word, NumberedLines lines) {
    return switch (word) {
      case "general" -> Symmetry.GENERAL;
      case "symmetric", "hermitian" -> Symmetry.SYMMETRIC; // The same, for real values.
      case "skew-symmetric" -> Symmetry.SKEW_SYMMETRIC;
      default -> throw notOneOf(lines, 4, "general, symmetric, skew-symmetric, hermitian");
    };
  }

  private static BadInputException notOneOf(NumberedLines lines, int place, String choices) {
    return lines.error("'" + lines.word(place) + "' must be one of " + choices);
  }
}
