package rankine.support.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.util.Arrays;
import rankine.support.threads.Background;

/**
 * A C function of integers and pointers. The JVM takes milliseconds to link each new signature, so
 * all share one: fourteen 64-bit words in, and one out. Under Linux's calling conventions for
 * 64-bit processors a function ignores the words that it does not declare, and reads an int from
 * the low half of its word. Likewise only the low half of an int result means anything.
 */
@SuppressWarnings("restricted")
public final class CFunction {
  private static final int MAX_ARGUMENTS = 14;

  private static final MethodHandle DOWNCALL = downcall();

  private final MemorySegment address;

  public CFunction(MemorySegment address) {
    this.address = address;
  }

  private static MethodHandle downcall() {
    MemoryLayout[] words = new MemoryLayout[MAX_ARGUMENTS];
    Arrays.fill(words, ValueLayout.JAVA_LONG);
    return Linker.nativeLinker()
        .downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_LONG, words));
  }

  /** A function of the C library. */
  public static CFunction standard(String name) {
    return new CFunction(Linker.nativeLinker().defaultLookup().findOrThrow(name));
  }

  /** The C string at an address. */
  public static String text(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
  }

  public long address() {
    return address.address();
  }

  /** Calls it with whole numbers, native memory and texts, which last only for the call. */
  public long call(Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      Object[] passed = arguments.clone();
      for (int i = 0; i < passed.length; i++) {
        if (passed[i] instanceof String text) {
          passed[i] = arena.allocateFrom(text);
        }
      }
      return prepare(passed).call();
    }
  }

  /** A call with whole numbers and native memory, to be made many times without allocating. */
  public PreparedCall prepare(Object... arguments) {
    return new PreparedCall(arguments);
  }

  /** The function with its arguments, whose memory it keeps from the collector. */
  public final class PreparedCall {
    private final long[] w = new long[MAX_ARGUMENTS];
    private final Object[] arguments;

    private PreparedCall(Object[] arguments) {
      this.arguments = arguments;
      for (int i = 0; i < arguments.length; i++) {
        // A switch on types would generate a class at every start.
        if (arguments[i] instanceof Integer || arguments[i] instanceof Long) {
          w[i] = ((Number) arguments[i]).longValue();
        } else if (arguments[i] instanceof MemorySegment memory && memory.isNative()) {
          w[i] = memory.address();
        } else {
          throw new IllegalArgumentException("C cannot take " + arguments[i]);
        }
      }
    }

    /** Changes one argument, counted from 0. */
    public PreparedCall with(int place, long word) {
      w[place] = word;
      return this;
    }

    public long call() {
      try {
        return (long)
            DOWNCALL.invokeExact(
                address, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                w[12], w[13]);
      } catch (Throwable e) {
        throw Background.unchecked(e);
      } finally {
        Reference.reachabilityFence(arguments);
      }
    }
  }

  /** Calls it with up to seven words, and allocates nothing. */
  public long callWords(long a, long b, long c, long d, long e, long f, long g) {
    try {
      return (long) DOWNCALL.invokeExact(address, a, b, c, d, e, f, g, 0L, 0L, 0L, 0L, 0L, 0L, 0L);
    } catch (Throwable failure) {
      throw Background.unchecked(failure);
    }
  }
}
