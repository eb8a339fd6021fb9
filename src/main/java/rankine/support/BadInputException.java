package rankine.support;

import org.jspecify.annotations.Nullable;

/** Wrong flags or input. The message names the cause and the remedy; the exit status is 2. */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** With that {@link Text#message}. */
  public BadInputException(String message, @Nullable Object... values) {
    super(Text.message(message, values));
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
