package rankine.cli.print;

import com.google.gson.GsonBuilder;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object of the file that --json writes. Its keys keep their order. */
public final class JsonRecord extends AbstractMap<String, @Nullable Object> {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  /** Adds a field. JSON has no infinity, so such a value becomes null. */
  public JsonRecord with(String key, Object value) {
    fields.put(key, value instanceof Double number && !Double.isFinite(number) ? null : value);
    return this;
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return fields.entrySet();
  }

  String text() {
    return new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .serializeNulls()
            .create()
            .toJson(this)
        + "\n";
  }
}
