package rankine.io.format;

/** What parts the words of a file. */
public final class Blanks {
  private static final byte NO_BREAK_FIRST = (byte) 0xC2;
  private static final byte NO_BREAK_SECOND = (byte) 0xA0;

  private Blanks() {}

  /**
   * Whether a byte is a control character, a space, or part of a no-break space in UTF-8, which
   * comes with text pasted from the web.
   */
  public static boolean at(byte[] text, int offset) {
    byte found = text[offset];
    if (found >= 0) {
      return found <= ' ';
    }
    return found == NO_BREAK_FIRST
        ? offset + 1 < text.length && text[offset + 1] == NO_BREAK_SECOND
        : found == NO_BREAK_SECOND && offset > 0 && text[offset - 1] == NO_BREAK_FIRST;
  }
}
