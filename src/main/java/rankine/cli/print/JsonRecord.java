package rankine.cli.print;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** An object of the file that --json writes. Its keys keep their order. */
public final class JsonRecord extends AbstractMap<String, Object> {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  public JsonRecord with(String key, Object value) {
    fields.put(key, value);
    return this;
  }

  @Override
  public Set<Map.Entry<String, Object>> entrySet() {
    return fields.entrySet();
  }

  /** JSON has no infinity, so a number that is not finite becomes null. */
  String text() {
    JsonSerializer<Double> finite =
        (number, _, _) -> Double.isFinite(number) ? new JsonPrimitive(number) : JsonNull.INSTANCE;
    return new GsonBuilder()
            .registerTypeAdapter(Double.class, finite)
            .registerTypeAdapter(double.class, finite)
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .serializeNulls()
            .create()
            .toJson(this)
        + "\n";
  }
}
