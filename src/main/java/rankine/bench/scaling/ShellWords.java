package rankine.bench.scaling;

/** The quoting of words in job scripts. */
public final class ShellWords {
  private ShellWords() {}

  /** Whether a word means itself to the shell and to a scheduler. */
  public static boolean isPlain(String word) {
    return word.matches("[\\w.,:=@/+-]+");
  }

  /** A word for bash, kept on one line so that no part of it can be read as a directive. */
  public static String quote(String word) {
    return isPlain(word) ? word : "'" + word.replace("'", "'\\''").replace("\n", "'$'\\n''") + "'";
  }
}
