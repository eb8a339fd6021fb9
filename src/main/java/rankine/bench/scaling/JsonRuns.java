package rankine.bench.scaling;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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
      return List.of(record.text("program").equals("rankine") ? record.solver() : record.study());
    } catch (JsonParseException | IllegalStateException | UnsupportedOperationException e) {
      throw new IllegalArgumentException("its JSON is malformed or cut short", e);
    }
  }

  private Measurement summarised() {
    required("figures")
        .getAsJsonObject()
        .asMap()
        .forEach((name, value) -> figures.put(name, value.getAsDouble()));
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
    String setting =
        Measurement.solverSetting(
            text("options.device"),
            text("options.problem"),
            text("options.order-kinematic"),
            text("options.order-thermo"),
            text("sizes.points_per_zone"),
            required("options.partial-assembly").getAsBoolean());
    return measurement(
        Measurement.solverProgram(text("options.solver")), setting, count("sizes.zones"));
  }

  private Measurement study() {
    take(Measurement.GFLOPS, "rates.gflops", 1);
    take(Measurement.TIME, "seconds.median", 1);
    take(
        Measurement.COMMUNICATION,
        "communication_seconds.median",
        100 / required("seconds.median").getAsDouble());
    String device = Measurement.deviceName(text("options.device"));
    return switch (text("program")) {
      case "rankine spmv" ->
          measurement(
              "spmv",
              device
                  + " "
                  + (text("options.matrix").isEmpty() ? text("options.stencil") : "file")
                  + backend(),
              count("matrix.rows"));
      case "rankine dslash" ->
          measurement(
              "dslash",
              device + " " + text("options.prec"),
              required("lattice.global").getAsJsonArray().asList().stream()
                  .mapToLong(JsonElement::getAsLong)
                  .reduce(1, Math::multiplyExact));
      case "rankine gemm" -> {
        take(Measurement.COMMUNICATION, "hardware.communication.share", 100);
        yield measurement(
            "gemm",
            device + " " + text("options.type") + backend(),
            Math.multiplyExact(
                Math.multiplyExact(count("problem.m"), count("problem.n")), count("problem.k")));
      }
      default -> throw new IllegalArgumentException("it is of another program");
    };
  }

  private String backend() {
    return text("options.backend").equals("rankine") ? "" : " " + text("options.backend");
  }

  private Measurement measurement(String program, String setting, long size) {
    int threads =
        required("hardware.map").getAsJsonArray().asList().stream()
            .mapToInt(rank -> new JsonRuns(rank).required("threads").getAsInt())
            .max()
            .orElse(1);
    return new Measurement(
        program, setting, required("hardware.ranks").getAsInt(), threads, size, figures);
  }

  private void take(String column, String path, double factor) {
    if (!find(path).isJsonNull()) {
      figures.put(column, factor * find(path).getAsDouble());
    }
  }

  private String text(String path) {
    return required(path).getAsString();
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
