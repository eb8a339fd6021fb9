package rankine.support.threads;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Work that starts now on a thread of its own, for a result that is wanted later. */
public final class Background<T> {
  private final CompletableFuture<T> result;

  public Background(String name, Supplier<T> work) {
    result =
        CompletableFuture.supplyAsync(
            work, task -> Thread.ofPlatform().name(name).daemon().start(task));
  }

  public boolean isDone() {
    return result.isDone();
  }

  /** Waits for the result, and throws what the work threw. */
  public T get() {
    try {
      return result.join();
    } catch (CompletionException e) {
      throw unchecked(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** The failure as something to throw unwrapped; an {@link Error} is thrown here. */
  public static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException e ? e : new IllegalStateException(failure);
  }
}
