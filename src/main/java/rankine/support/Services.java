package rankine.support;

import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** What the class path lists in {@code META-INF/services}. */
public final class Services {
  private Services() {}

  /**
   * Each implementation by its name. It is a public class with a public constructor without
   * arguments.
   *
   * @param noun for messages, with its article
   */
  public static <T> SortedMap<String, T> byName(
      Class<T> type, Function<T, String> name, String noun) {
    SortedMap<String, T> found = new TreeMap<>();
    try {
      for (T one : ServiceLoader.load(type)) {
        T other = found.put(name.apply(one), one);
        if (other != null) {
          throw new BadInputException(
              "%s and %s both call themselves '%s'. Rename one, or take it off the class path.",
              other.getClass().getName(), one.getClass().getName(), name.apply(one));
        }
      }
    } catch (ServiceConfigurationError e) {
      throw new BadInputException(
          noun
              + " on the class path cannot be loaded ("
              + e.getMessage()
              + "). Mend its jar, or remove it.",
          e);
    }
    return found;
  }
}
