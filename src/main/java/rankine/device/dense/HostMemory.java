package rankine.device.dense;

import rankine.support.AllocationException;
import rankine.support.ffi.CFunction;

/** Zeroed pages straight from the kernel: malloc might keep them after they are freed. */
public final class HostMemory {
  private static final int READ_AND_WRITE = 3;
  private static final int PRIVATE_AND_ANONYMOUS =
      System.getProperty("os.name").equals("Linux") ? 0x22 : 0x1002;
  private static final int HUGE_PAGES = 14;
  private static final CFunction MAP = CFunction.standard("mmap");
  private static final CFunction ADVISE = CFunction.standard("madvise");
  private static final CFunction UNMAP = CFunction.standard("munmap");

  private HostMemory() {}

  public static Allocation allocate(MemoryLedger ledger, long bytes) {
    return ledger.allocate(bytes, HostMemory::map, address -> UNMAP.call(address, bytes));
  }

  private static long map(long bytes) {
    long address = MAP.call(0L, bytes, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0L);
    if (address == -1) {
      throw new AllocationException(false, bytes);
    }
    ADVISE.call(address, bytes, HUGE_PAGES); // Only a hint.
    return address;
  }
}
