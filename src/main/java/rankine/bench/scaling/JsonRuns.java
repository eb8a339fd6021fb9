package rankine.bench.scaling;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The runs in a record of --json, or in the results.json of a study. */
final class JsonRuns {
  private final JsonElement root;
  private final Map<String, Double> figures = new HashMap<>();

  private JsonRuns(JsonElement root) {
    this.root = root;
  }

  static List<Measurement> read(String text) {
    try {
      JsonRuns record = new JsonRuns(JsonParser.parseString(text));
      if (record.find("runs") instanceof JsonArray runs && !runs.isEmpty()) {
        return runs.asList().stream().map(run -> new JsonRuns(run).summarised()).toList();
      }
      if (!record.find("error").isJsonNull()) {
        throw new IllegalArgumentException("it failed (" + record.text("error") + ")");
      }
      record.take(Measurement.NODES, "hardware.nodes", 1);
      return List.of(record.text("program").equals("rankine") ? record.solver() : record.study());
    } catch (JsonParseException | IllegalStateException | UnsupportedOperationException e) {
      throw new IllegalArgumentException("its JSON is malformed or cut short", e);
    }
  }

  private Measurement summarised() {
    required("figures")
        .getAsJsonObject()
        .keySet()
        .forEach(name -> take(name, "figures." + name, 1));
    return new Measurement(
        text("program"),
        text("setting"),
        required("ranks").getAsInt(),
        required("threads").getAsInt(),
        count("size"),
        figures);
  }

  private Measurement solver() {
    for (String column : Measurement.MERITS) {
      take(
          column,
          (column.startsWith("T") ? "timings." : "figures_of_merit.")
              + column.toLowerCase(Locale.ROOT),
          1);
    }
    take(Measurement.SETUP, "timings.setup", 1);
    take(Measurement.TIME, "timings.time_loop", 1);
    take(Measurement.COMMUNICATION, "hardware.communication.share", 100);
    take(Measurement.HALOS, "hardware.communication.halo_seconds.mean", 1);
    take(Measurement.SUMS, "hardware.communication.sum_seconds.mean", 1);
    take(Measurement.ENERGY, "timings.energy_solve", 1);
    Map.of("T1", "t1", "T2", "t2", "T3", "t3", "TT", "tt", Measurement.ENERGY, "energy_solve")
        .forEach(
            (timer, key) ->
                take(Measurement.mean(timer), "timings.over_ranks." + key + ".mean", 1));
    SolverOptions options = new SolverOptions(name -> optional("options." + name));
    String setting =
        options.setting(
            count("sizes.points_per_zone"),
            required("options.partial-assembly").getAsBoolean(),
            optional("input_checksum"));
    return new Measurement(
        options.program(), setting, ranks(), threads(), count("sizes.zones"), figures);
  }

  private Measurement study() {
    StudyRun study =
        new StudyRun(
            fact ->
                Arrays.stream(fact.path.split("\\|", -1))
                    .flatMap(path -> optional(path).stream())
                    .findFirst());
    if (!text("program").matches("rankine (spmv|dslash|gemm)")) {
      throw new IllegalArgumentException("it is of another program");
    }
    figures.putAll(study.figures(1));
    if (text("program").endsWith("gemm")) {
      take(Measurement.COMMUNICATION, "hardware.communication.share", 100);
    }
    return study.measurement(ranks(), threads(), figures);
  }

  private int ranks() {
    return required("hardware.ranks").getAsInt();
  }

  private int threads() {
    return required("hardware.map").getAsJsonArray().asList().stream()
        .mapToInt(rank -> new JsonRuns(rank).required("threads").getAsInt())
        .max()
        .orElse(1);
  }

  private void take(String column, String path, double factor) {
    if (!find(path).isJsonNull()) {
      figures.put(column, factor * find(path).getAsDouble());
    }
  }

  private String text(String path) {
    return required(path).getAsString();
  }

  /** A list comes with a space between its items, as it was typed. */
  private Optional<String> optional(String path) {
    return switch (find(path)) {
      case JsonNull _ -> Optional.empty();
      case JsonArray list ->
          Optional.of(
              list.asList().stream()
                  .map(JsonElement::getAsString)
                  .collect(Collectors.joining(" ")));
      default -> Optional.of(text(path));
    };
  }

  private long count(String path) {
    return required(path).getAsLong();
  }

  private JsonElement required(String path) {
    if (find(path).isJsonNull()) {
      throw new IllegalArgumentException("it has no " + path);
    }
    return find(path);
  }

  private JsonElement find(String path) {
    JsonElement element = root;
    for (String key : path.split("\\.", -1)) {
      element =
          element instanceof JsonObject object && object.has(key)
              ? object.get(key)
              : JsonNull.INSTANCE;
    }
    return element;
  }
}
