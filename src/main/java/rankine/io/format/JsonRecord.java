package rankine.io.format;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An object of a JSON file. Its keys keep their order, and a record's components are written in
 * snake case.
 */
public final class JsonRecord extends AbstractMap<String, Object> {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  public JsonRecord with(String key, Object value) {
    fields.put(key, value);
    return this;
  }

  /** Leaves the key out if there is no value. */
  public JsonRecord with(String key, Optional<?> value) {
    return value.isPresent() ? with(key, value.get()) : this;
  }

  @Override
  public Set<Map.Entry<String, Object>> entrySet() {
    return fields.entrySet();
  }

  /** JSON has no infinity, so a number that is not finite becomes null. */
  public String text() {
    JsonSerializer<Double> finite =
        (number, _, _) -> Double.isFinite(number) ? new JsonPrimitive(number) : JsonNull.INSTANCE;
    return new GsonBuilder()
            .registerTypeAdapter(Double.class, finite)
            .registerTypeAdapter(double.class, finite)
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .serializeNulls()
            .create()
            .toJson(this)
        + "\n";
  }
}
