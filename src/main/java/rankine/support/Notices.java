package rankine.support;

/** Where the library tells the user about a path taken or a doubt. */
@FunctionalInterface
public interface Notices {
  void say(String line);

  default void note(String text) {
    say("Note: " + text);
  }

  default void warn(String text) {
    say("Warning: " + text);
  }
}
