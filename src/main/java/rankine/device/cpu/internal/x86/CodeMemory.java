package rankine.device.cpu.internal.x86;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import rankine.support.Background;

/** Pages from Linux that last as long as the process. None is writable and executable at once. */
@SuppressWarnings("restricted")
final class CodeMemory {
  private static final long READ_WRITE = 1 | 2;
  private static final long READ_EXECUTE = 1 | 4;
  private static final long PRIVATE_ANONYMOUS = 0x02 | 0x20;

  /** Six integer registers serve both calls, and each further shape would slow the start. */
  private static final MethodHandle LIBC =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG,
                  ValueLayout.JAVA_LONG));

  private CodeMemory() {}

  /** Zeros, which take memory only once they are written. */
  static MemorySegment allocate(long bytes) {
    long address = call("mmap", 0, bytes, READ_WRITE, PRIVATE_ANONYMOUS);
    if (address == -1) {
      throw new OutOfMemoryError("no pages for machine code");
    }
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  /** Ends the writing, and says whether the system lets the pages run. */
  static boolean seal(MemorySegment pages) {
    return (int) call("mprotect", pages.address(), pages.byteSize(), READ_EXECUTE, 0) == 0;
  }

  private static long call(String name, long address, long bytes, long access, long flags) {
    MemorySegment function = Linker.nativeLinker().defaultLookup().findOrThrow(name);
    try {
      return (long) LIBC.invokeExact(function, address, bytes, access, flags, -1L, 0L);
    } catch (Throwable e) {
      throw Background.unchecked(e);
    }
  }
}
