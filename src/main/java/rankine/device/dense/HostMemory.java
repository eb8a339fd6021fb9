package rankine.device.dense;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import rankine.support.AllocationException;
import rankine.support.ffi.NativeLibrary;

/** Zeroed pages straight from the kernel: malloc might keep them after they are freed. */
@SuppressWarnings("restricted")
public final class HostMemory {
  private static final int READ_AND_WRITE = 3;
  private static final int PRIVATE_AND_ANONYMOUS =
      System.getProperty("os.name").equals("Linux") ? 0x22 : 0x1002;
  private static final int HUGE_PAGES = 14;
  private static final ValueLayout INT = ValueLayout.JAVA_INT;
  private static final ValueLayout WORD = ValueLayout.JAVA_LONG;
  private static final MethodHandle MAP =
      function("mmap", FunctionDescriptor.of(WORD, WORD, WORD, INT, INT, INT, WORD));
  private static final MethodHandle ADVISE =
      function("madvise", FunctionDescriptor.of(INT, WORD, WORD, INT));
  private static final MethodHandle UNMAP =
      function("munmap", FunctionDescriptor.of(INT, WORD, WORD));

  private HostMemory() {}

  private static MethodHandle function(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }

  public static Allocation allocate(MemoryLedger ledger, long bytes) {
    return ledger.allocate(
        bytes, HostMemory::map, address -> NativeLibrary.invoke(UNMAP, address, bytes));
  }

  private static long map(long bytes) {
    long address =
        (long) NativeLibrary.invoke(MAP, 0L, bytes, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0L);
    if (address == -1) {
      throw new AllocationException(false, bytes);
    }
    NativeLibrary.invoke(ADVISE, address, bytes, HUGE_PAGES); // Only a hint.
    return address;
  }
}
