package rankine.io.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.support.BadInputException;

class MatrixMarketTest {
  private static final String BANNER = "%%MatrixMarket matrix ";

  private static String dense(Path file) {
    MatrixMarket matrix = MatrixMarket.open(file);
    double[][] dense = new double[(int) matrix.rows()][(int) matrix.columns()];
    matrix.read((row, column, value) -> dense[(int) row][(int) column] += value);
    return Arrays.deepToString(dense);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "real general;% note;;1 3 3;1 3 2.5;1 1 -1D1; 1  3 .5;|[[-10.0, 0.0, 3.0]]",
        "Real Symmetric;2 2 2;1 1 4;2 1 1e-1|[[4.0, 0.1], [0.1, 0.0]]",
        "integer skew-symmetric;2 2 1;2 1 3|[[0.0, -3.0], [3.0, 0.0]]",
        "pattern symmetric;2 2 1;1 2|[[0.0, 1.0], [1.0, 0.0]]",
        "real general;1 1 0|[[0.0]]",
        "double hermitian by Müller;2 2 1 % sizes;# note;2.000e+00 1.0 4 % entry|[[0.0, 4.0], [4.0, 0.0]]"
      })
  void readsEachKindPlainAndCompressed(String text, String expected, @TempDir Path folder)
      throws IOException {
    String content = BANNER + "coordinate " + text;
    assertEquals(
        expected,
        dense(Files.writeString(folder.resolve("a.mtx"), "\uFEFF" + content.replace(";", "\r\n"))));
    String pasted = "\n% saved by hand\n" + content.replace(' ', '\u00A0').replace(';', '\r');
    assertEquals(expected, dense(Files.writeString(folder.resolve("b.mtx"), pasted)));
    Path packed = Files.write(folder.resolve("a.mtx.gz"), gzip(content.replace(';', '\n')));
    assertEquals(expected, dense(packed));
    Files.write(packed, Arrays.copyOf(Files.readAllBytes(packed), 30));
    assertRefused(packed, "cut short");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "coordinate real|line 1: a Matrix Market file begins",
        "array pattern general|line 1: an array lists values",
        "array real general;2 2;1 2;3 4|line 3: expected one value a line, column by column",
        "array real general;2 2;1;2;3|line 6: the file ends after 3 of its 4",
        "sparse real general|line 1: 'sparse' must be one of coordinate, array",
        "coordinate complex general|line 1: complex values are not supported",
        "coordinate real general;%;2 2|line 3: expected the numbers",
        "coordinate real general;0 2 0|line 2: the number of rows",
        "coordinate real symmetric;2 3 0|line 2: a symmetric matrix must be square",
        "coordinate real general;2 2 2;1 1 1|line 4: the file ends after 1 of its 2",
        "coordinate real general;2 2 1;1 1 1;2 2 1|line 4: there are more entries",
        "coordinate real general;2 2 1;1 3 1|line 3: the column is '3'",
        "coordinate real general;2 2 1;0 1 1|line 3: the row is '0'",
        "coordinate real general;2 2 1;1 1|line 3: expected a row, a column and a value",
        "coordinate real general;2 2 1;1 1 NaN|line 3: the value is 'NaN'",
        "coordinate real general;2 2 1;1 1 1f|line 3: the value is '1f'",
        "coordinate integer general;2 2 1;1 1 1.5|line 3: the value is '1.5'",
        "coordinate real symmetric;2 2 2;2 1 1;1 2 1|line 4: a symmetric matrix lists one triangle",
        "coordinate real skew-symmetric;2 2 1;1 1 1|line 3: a skew-symmetric matrix has zeros"
      })
  void aMalformedFileNamesItsLine(String text, String expected, @TempDir Path folder)
      throws IOException {
    assertRefused(
        Files.writeString(folder.resolve("a.mtx"), BANNER + text.replace(';', '\n')), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "real general;2 3;1;2;3;0;5;6|[[1.0, 3.0, 5.0], [2.0, 0.0, 6.0]]",
        "integer symmetric;2 2;1;2;3|[[1.0, 2.0], [2.0, 3.0]]",
        "real skew-symmetric;3 3;1;2;3|[[0.0, -1.0, -2.0], [1.0, 0.0, -3.0], [2.0, 3.0, 0.0]]"
      })
  void anArrayGoesColumnByColumn(String text, String expected, @TempDir Path folder)
      throws IOException {
    String content = BANNER + "array " + text.replace(';', '\n');
    assertEquals(expected, dense(Files.writeString(folder.resolve("a.mtx"), content)));
  }

  /** 4 GB of filler, in the members of one gzip file. */
  @ParameterizedTest
  @CsvSource({"'', 0", "'%', 0", "'', 1", "'% note', 2", "'1 1 1', 2"})
  void endlessBlanksAndCommentsAreRefused(String line, int before, @TempDir Path folder)
      throws IOException {
    List<String> start = List.of(BANNER + "coordinate real general\n", "1 1 1000000\n");
    String filler = line + " ".repeat(line.startsWith("1") ? 60_000 : 0) + "\n";
    byte[] block = gzip(filler.repeat((4 << 20) / filler.length()));
    Path file = folder.resolve("a.mtx.gz");
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(gzip(String.join("", start.subList(0, before))));
      for (int k = 0; k < 1000; k++) {
        out.write(block);
      }
    }
    assertRefused(file, "blank and comment lines and padding pass the limit of 16 MB");
  }

  @Test
  void theLimitOnCommentsGrowsWithTheEntries(@TempDir Path folder) throws IOException {
    String entries = ("1 1 1\n\n%" + "-".repeat(600) + "\n").repeat(40_000);
    Path file =
        Files.writeString(
            folder.resolve("a.mtx"), BANNER + "coordinate real general\n1 1 40000\n" + entries);
    assertEquals("[[40000.0]]", dense(file));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return packed.toByteArray();
  }

  @ParameterizedTest
  @CsvSource({
    "a.mat, MATLAB 5.0 MAT-file, MATLAB's format",
    "a.rb, 1 title, Rutherford-Boeing",
    "a.mtx, %%MatrixMarket vector coordinate real general, a Matrix Market vector",
    "a.txt, 1 1 2.5, Add that line"
  })
  void anotherFormatIsNamed(String name, String text, String phrase, @TempDir Path folder)
      throws IOException {
    assertRefused(Files.writeString(folder.resolve(name), text), phrase);
  }

  @Test
  void refusesWhatIsNoText(@TempDir Path folder) throws IOException {
    assertRefused(folder, "not a regular file");
    assertRefused(Files.write(folder.resolve("empty"), new byte[0]), "line 1: the file is empty");
    assertRefused(
        Files.write(folder.resolve("zeros"), new byte[100_000]), "line 1: the line is longer");
  }

  private static void assertRefused(Path file, String phrase) {
    String message =
        String.valueOf(assertThrows(BadInputException.class, () -> dense(file)).getMessage());
    assertTrue(message.contains(phrase), message);
  }
}
