package rankine.device.dense;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Native memory that goes back to the system the moment it is closed. */
public final class Allocation implements AutoCloseable {
  private final Arena lifetime;
  private final MemorySegment memory;

  /** After closing, Java code that touches the memory fails with an exception. */
  @SuppressWarnings("restricted")
  public Allocation(long address, long bytes, Runnable free) {
    lifetime = Arena.ofShared();
    memory = MemorySegment.ofAddress(address).reinterpret(bytes, lifetime, _ -> free.run());
  }

  public MemorySegment memory() {
    return memory;
  }

  public boolean isOpen() {
    return lifetime.scope().isAlive();
  }

  @Override
  public void close() {
    if (isOpen()) {
      lifetime.close();
    }
  }
}
