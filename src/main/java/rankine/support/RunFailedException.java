package rankine.support;

import org.jspecify.annotations.Nullable;

/** A run that could not be finished. The message says what to try; the exit status is 1. */
public final class RunFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** With that {@link Text#message}. */
  public RunFailedException(String message, @Nullable Object... values) {
    super(Text.message(message, values));
  }

  public RunFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
