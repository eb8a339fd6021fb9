package rankine.device.cpu.x86;

import java.lang.foreign.MemorySegment;
import rankine.support.ffi.CFunction;

/** Pages from Linux that last as long as the process. None is writable and executable at once. */
@SuppressWarnings("restricted")
final class CodeMemory {
  private static final long READ_WRITE = 1 | 2;
  private static final long READ_EXECUTE = 1 | 4;
  private static final long PRIVATE_ANONYMOUS = 0x02 | 0x20;

  private CodeMemory() {}

  /** Zeros, which take memory only once they are written. */
  static MemorySegment allocate(long bytes) {
    long address = CFunction.standard("mmap").call(0, bytes, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
    if (address == -1) {
      throw new OutOfMemoryError("no pages for machine code");
    }
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  /** Ends the writing, and says whether the system lets the pages run. */
  static boolean seal(MemorySegment pages) {
    return (int) CFunction.standard("mprotect").call(pages, pages.byteSize(), READ_EXECUTE) == 0;
  }
}
