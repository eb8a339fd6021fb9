package rankine.io.probe;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;

/** A work space for each part of a executor's jobs, made when that part first needs it. */
final class PerPart<T> {
  private final Supplier<T> fresh;
  private final AtomicReferenceArray<T> made;

  PerPart(ProbeExecutor executor, Supplier<T> fresh) {
    this.fresh = fresh;
    made = new AtomicReferenceArray<>(executor.size());
  }

  T get(int part) {
    if (made.get(part) == null) {
      made.set(part, fresh.get());
    }
    return Objects.requireNonNull(made.get(part));
  }
}
