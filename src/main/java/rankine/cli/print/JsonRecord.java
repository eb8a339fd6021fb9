package rankine.cli.print;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rankine.cli.flags.Flag;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Installation;
import rankine.cli.flags.Options;
import rankine.cli.machine.Hardware;
import rankine.comm.Communicator;
import rankine.hydro.Scheme;
import rankine.io.OutputFiles;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;

/** An object of the file that --json writes. Its keys keep their order. */
public final class JsonRecord extends AbstractMap<String, @Nullable Object> {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  /** What every file begins with. Each flag goes by its long name. */
  public static JsonRecord begin(
      String program, List<Flag<?>> flags, Options options, Hardware hardware) {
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
  public JsonRecord with(String key, Object value) {
    fields.put(key, value instanceof Double number && !Double.isFinite(number) ? null : value);
    return this;
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return fields.entrySet();
  }

  /**
   * The file that --json names, on the rank that writes it. One that could not be written is
   * refused now, and is not touched. Collective.
   */
  public static Optional<Path> destination(Options options, Communicator comm) {
    Optional<Path> file = options.path(Flags.JSON);
    if (file.isEmpty()) {
      return file;
    }
    Optional<String> complaint =
        OutputFiles.attempt(comm, comm.rank() == 0 ? () -> probe(file.get()) : () -> {});
    if (complaint.isPresent()) {
      throw new BadInputException(
          "--json cannot write "
              + file.get()
              + " ("
              + complaint.get()
              + "). Name a file in a writable folder.");
    }
    return file.filter(_ -> comm.rank() == 0);
  }

  /** A pipe or a device will do, as the record is written in place. */
  private static void probe(Path file) throws IOException {
    if (!Files.exists(file)) {
      Path folder = file.toAbsolutePath().resolveSibling("");
      OutputFiles.createFolder(folder);
      Files.delete(Files.createTempFile(folder, ".rankine", ".tmp"));
    } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
      throw new IOException("it is a folder, or read-only");
    }
  }

  public void write(Path file) {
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
          "could not write "
              + file
              + " ("
              + OutputFiles.reason(e)
              + "). The printed results stand; free some space.",
          e);
    }
  }
}
