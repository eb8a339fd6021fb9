package rankine.bench.scaling;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import rankine.support.BadInputException;

/** Reads runs back from a --json record or a log. */
public final class SavedRuns {
  private static final long MAX_BYTES = 1 << 28;

  private SavedRuns() {}

  /** The file's runs, at least one. */
  public static List<Measurement> read(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new IOException("it is too large for a log");
      }
      String text =
          new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
      return text.stripLeading().startsWith("{") ? JsonRuns.read(text) : Log.read(text);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read " + file + " (" + e + "). Name a JSON file or a log.", e);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new BadInputException(
          file
              + " holds no finished run: "
              + e.getMessage()
              + ". Name a file from --json, or a whole log.",
          e);
    }
  }
}
