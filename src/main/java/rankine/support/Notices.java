package rankine.support;

/**
 * Where the library tells the user about a path taken or a doubt. Values make a {@link
 * Text#message}.
 */
@FunctionalInterface
public interface Notices {
  void say(String line);

  default void say(String text, Object... values) {
    say(Text.message(text, values));
  }

  default void note(String text, Object... values) {
    say("Note: " + Text.message(text, values));
  }

  default void warn(String text, Object... values) {
    say("Warning: " + Text.message(text, values));
  }
}
