package rankine.device;

import java.util.function.Supplier;

/** A share of a device's memory and compiled kernels that can be freed before the device closes. */
public interface MemoryScope extends AutoCloseable {
  /** The scope of a device whose memory is the garbage collector's. */
  MemoryScope COLLECTED =
      new MemoryScope() {
        @Override
        public <T> T within(Supplier<T> work) {
          return work.get();
        }

        @Override
        public void close() {
          // An array goes when the last reference to it does.
        }
      };

  /** Does the work; what it allocates on the device belongs to this scope, or to one within. */
  <T> T within(Supplier<T> work);

  /** Waits for the kernels, and frees all that belongs to this scope. */
  @Override
  void close();
}
