package rankine.device.dense;

import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import rankine.support.Text;

/** Counts the bytes held in one memory, and refuses to go beyond what a plan has stated. */
public final class MemoryLedger {
  /** The size of a page, to which the host rounds an allocation. */
  public static final long HOST_GRANULE = 4096;

  /** The CUDA driver takes a GPU's memory in pieces of this size. */
  public static final long DEVICE_GRANULE = 2 << 20;

  private final long granule;
  private final long limit;
  private long held;
  private long peak;

  public MemoryLedger(long granule, long limit) {
    this.granule = granule;
    this.limit = limit;
  }

  /** Books memory before it is allocated; the result cancels the booking. */
  public synchronized Runnable book(long bytes) {
    long rounded = Math.ceilDiv(bytes, granule) * granule;
    if (rounded > limit - held) {
      throw new IllegalStateException(
          Text.format(
              "%d bytes more than the %d held would exceed the plan's %d. Close a matrix first, or wrap memory of your own.",
              rounded, held, limit));
    }
    held += rounded;
    peak = Math.max(peak, held);
    return () -> cancel(rounded);
  }

  private synchronized void cancel(long bytes) {
    held -= bytes;
  }

  /**
   * Books and allocates; {@code allocator} turns a size into an address, and {@code free} takes it
   * back.
   */
  public Allocation allocate(long bytes, LongUnaryOperator allocator, LongConsumer free) {
    if (bytes == 0) {
      return new Allocation(0, 0, () -> {});
    }
    Runnable cancel = book(bytes);
    try {
      long address = allocator.applyAsLong(bytes);
      return new Allocation(
          address,
          bytes,
          () -> {
            free.accept(address);
            cancel.run();
          });
    } catch (RuntimeException e) {
      cancel.run();
      throw e;
    }
  }

  public synchronized long held() {
    return held;
  }

  public synchronized long peak() {
    return peak;
  }
}
