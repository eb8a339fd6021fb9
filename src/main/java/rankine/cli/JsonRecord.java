package rankine.cli;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rankine.hydro.Scheme;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;

/** An object of the file that --json writes. Its keys keep their order. */
final class JsonRecord extends AbstractMap<String, @Nullable Object> {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  /** What every file begins with. Each flag goes by its long name. */
  static JsonRecord begin(String program, List<Flag<?>> flags, Options options, Hardware hardware) {
    JsonRecord values = new JsonRecord();
    for (Flag<?> flag : flags) {
      Object value = options.get(flag);
      values.with(
          flag.names().getLast().replaceAll("^-+", ""),
          value instanceof Scheme scheme ? Integer.valueOf(scheme.number()) : value);
    }
    return new JsonRecord()
        .with("program", program)
        .with("version", Installation.version())
        .with("options", values)
        .with("hardware", hardware.facts());
  }

  /** Adds a field. JSON has no infinity, so such a value becomes null. */
  JsonRecord with(String key, Object value) {
    fields.put(key, value instanceof Double number && !Double.isFinite(number) ? null : value);
    return this;
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return fields.entrySet();
  }

  /** Refuses a file that could not be written, before the run and without touching it. */
  static void checkWritable(Path file) {
    try {
      Path folder = file.toAbsolutePath().resolveSibling("");
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (!Files.exists(file)) {
        Files.delete(Files.createTempFile(folder, ".rankine", ".tmp"));
      } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
        throw new IOException("it is a folder, or read-only");
      }
    } catch (IOException e) {
      throw new BadInputException(
          "--json cannot write " + file + " (" + e + "). Name a file in a writable folder.", e);
    }
  }

  void write(Path file) {
    String text =
        new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .serializeNulls()
            .create()
            .toJson(this);
    try {
      Files.writeString(file, text + "\n");
    } catch (IOException e) {
      throw new RunFailedException(
          "could not write " + file + " (" + e + "). The printed results stand; free some space.",
          e);
    }
  }
}
