package rankine.device;

import java.lang.foreign.MemorySegment;

/** A buffer that kernels see as an array and the network as native memory. */
public interface Mailbox {
  DoubleArray array();

  MemorySegment memory();

  /** Marks the point after which what kernels have written may be sent. Does not wait. */
  void seal();

  /** Waits until {@link #memory} holds what kernels wrote before {@link #seal}. */
  void awaitSealed();

  /** Makes what the network wrote visible to later kernels. */
  void open();
}
