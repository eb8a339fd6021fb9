package rankine.io.probe;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import rankine.io.OutputFiles;
import rankine.support.Text;

/** One probe's CSV file, which only rank 0 touches. Rows wait until {@link #flush}. */
final class ProbeFile {
  /**
   * A gauge's text keeps its room from flush to flush, or the collector would copy it as it grows.
   */
  private static final int KEPT_CHARACTERS = 1 << 17;

  /** Receives a file's rows in turn. */
  @FunctionalInterface
  interface Visitor {
    void visit(double[] row) throws IOException;
  }

  final Path path;
  private final Columns columns;

  /** The waiting rows, printed. */
  private StringBuilder text = new StringBuilder();

  /** With the waiting rows, and without them. */
  private final Ledger added = new Ledger();

  private Ledger written = new Ledger();

  /** By column: the last number and its digits, which a gauge often needs again. */
  private final double[] numbers;

  private final String[] digits;

  ProbeFile(Path path, Columns columns) {
    this.path = path;
    this.columns = columns;
    numbers = new double[columns.count()];
    digits = new String[columns.count()];
    Arrays.fill(digits, "0.0");
  }

  private String header() {
    return String.join(",", columns.names());
  }

  /** A kill can leave half a line at the end, which is passed over. */
  void read(Visitor visitor) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(path, StandardCharsets.ISO_8859_1)) {
      String first = lines.readLine();
      if (first == null || !first.replaceAll("[\"\\s]", "").endsWith(header())) {
        throw new IOException("it lacks the header " + header());
      }
      long number = 1;
      long bad = 0;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        number++;
        if (line.isBlank()) {
          continue;
        }
        if (bad > 0) {
          throw new IOException(
              "its line " + bad + " is no row of " + columns.count() + " numbers");
        }
        Optional<double[]> row = parse(line);
        if (row.isPresent()) {
          visitor.visit(row.get());
        } else {
          bad = number;
        }
      }
    }
  }

  private Optional<double[]> parse(String line) {
    try {
      return Optional.of(
              Arrays.stream(line.replace("\"", "").split(",", -1))
                  .mapToDouble(Double::parseDouble)
                  .toArray())
          .filter(row -> row.length == columns.count());
    } catch (NumberFormatException notARow) {
      return Optional.empty();
    }
  }

  /**
   * Throws the reason why the file is not that of a run which has been restarted now. Changes
   * nothing.
   *
   * @param expected of the rows before now, from the checkpoint
   * @param present the rows that the restored state gives
   */
  void check(double now, Tally expected, List<double[]> present) throws IOException {
    Tally before = new Tally();
    Tally atNow = new Tally();
    Tally all = new Tally();
    read(
        row -> {
          all.add(columns, row);
          if (!Ledger.isBefore(now, row[Columns.TIME])) {
            (Ledger.isBefore(row[Columns.TIME], now) ? before : atNow).add(columns, row);
          }
        });
    Tally own = new Tally();
    present.forEach(row -> own.add(columns, row));
    if (atNow.rows() > 0 && !atNow.agrees(own)) {
      throw new IOException(
          Text.format("another run wrote it, with other values at t = %.8g", now));
    }
    // An earlier restart from the same checkpoint may have begun the file.
    boolean beginsNow = before.rows() == 0 && (atNow.rows() > 0 || all.rows() == 0);
    if (!beginsNow && !before.agrees(expected)) {
      throw new IOException(
          before.rows() == expected.rows()
              ? Text.format("another run wrote it, with other values before t = %.8g", now)
              : Text.format(
                  "it has %s before t = %.8g, where this run wrote %d",
                  Text.count(before.rows(), "row"), now, expected.rows()));
    }
  }

  /**
   * Starts the file, with the rows that it has from before now.
   *
   * @return whether the present rows are due, as the file had them or is new
   */
  boolean begin(double now) throws IOException {
    boolean extend = now > 0 && Files.exists(path) && Files.size(path) > 0;
    Tally atNow = new Tally();
    OutputFiles.replace(
        path,
        bytes -> {
          Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
          out.write(header() + "\n");
          if (extend) {
            read(
                row -> {
                  if (Ledger.isBefore(row[Columns.TIME], now)) {
                    out.append(print(row, new StringBuilder()));
                    added.add(columns, row);
                  } else if (!Ledger.isBefore(now, row[Columns.TIME])) {
                    atNow.add(columns, row);
                  }
                });
          }
          out.flush();
        });
    written = added.copy();
    return !extend || atNow.rows() > 0;
  }

  void add(double[] row) {
    added.add(columns, row);
    print(row, text);
  }

  private StringBuilder print(double[] row, StringBuilder out) {
    int material = columns.material();
    for (int column = 0; column < row.length; column++) {
      if (column == material) {
        out.append((int) row[column]);
      } else {
        if (row[column] != numbers[column]) {
          // Adding 0 turns -0 into 0, as a sum over the ranks does.
          numbers[column] = row[column] + 0.0;
          digits[column] = Double.toString(numbers[column]);
        }
        out.append(digits[column]);
      }
      out.append(column + 1 < row.length ? ',' : '\n');
    }
    return out;
  }

  /** Appends all waiting rows, or none. */
  void flush() throws IOException {
    if (text.isEmpty()) {
      return;
    }
    ByteBuffer bytes = ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8));
    try (FileChannel out = FileChannel.open(path, StandardOpenOption.APPEND)) {
      try {
        while (bytes.hasRemaining()) {
          out.write(bytes);
        }
      } catch (IOException e) {
        out.truncate(out.size() - bytes.position());
        throw e;
      }
    }
    written = added.copy();
    text = text.capacity() > KEPT_CHARACTERS ? new StringBuilder() : text;
    text.setLength(0);
  }

  /** Of the rows that the file has from before a time, which is not before its last. */
  Tally before(double now) {
    return written.before(now);
  }
}
