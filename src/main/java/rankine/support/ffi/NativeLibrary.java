package rankine.support.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import rankine.support.BadInputException;
import rankine.support.threads.Background;

/**
 * A C library, opened by the system's loader itself. Unlike the JDK's look-up, that says why a
 * library did not load and where it lies, and can show its symbols to those that are loaded later.
 */
public record NativeLibrary(String name, long handle) {
  public static final int RTLD_LAZY = 1;
  private static final int RTLD_GLOBAL = 0x100;

  /** Stands, among the arguments of {@link #fetch}, for the pointer through which C answers. */
  public static final Object OUT = new Object();

  /** A Dl_info is four pointers, the file's name first. */
  private static final int INFO_WORDS = 4;

  private static final CFunction DLOPEN = CFunction.standard("dlopen");
  private static final CFunction DLERROR = CFunction.standard("dlerror");
  private static final CFunction DLSYM = CFunction.standard("dlsym");

  /**
   * Opens a path, or a bare name wherever the loader finds it.
   *
   * @throws BadInputException with the loader's own words
   */
  public static NativeLibrary open(String name) {
    return open(name, RTLD_LAZY);
  }

  private static NativeLibrary open(String name, int flags) {
    long handle = DLOPEN.call(name, flags);
    if (handle == 0) {
      long reason = DLERROR.call();
      throw new BadInputException(reason == 0 ? name + " did not load" : CFunction.text(reason));
    }
    return new NativeLibrary(name, handle);
  }

  /** Opens the first of the names or paths that loads. */
  public static Optional<NativeLibrary> open(List<String> candidates) {
    for (String candidate : candidates) {
      try {
        return Optional.of(open(candidate));
      } catch (BadInputException absent) {
        // The next candidate may be there.
      }
    }
    return Optional.empty();
  }

  /** Opens a library so that all which are loaded later see its symbols. */
  public static NativeLibrary openGlobally(String name) {
    return open(name, RTLD_LAZY | RTLD_GLOBAL);
  }

  /** The symbols that the program, the libraries that it preloads and the global ones define. */
  public static NativeLibrary ofProcess() {
    return new NativeLibrary("this process", DLOPEN.call(0, RTLD_LAZY));
  }

  /** The address of a symbol in the library or in those that it needs; 0 if there is none. */
  public long address(String symbol) {
    return DLSYM.call(handle, symbol);
  }

  public boolean has(String symbol) {
    return address(symbol) != 0;
  }

  public CFunction function(String function) {
    long address = address(function);
    if (address == 0) {
      throw new BadInputException(name + " has no " + function);
    }
    return new CFunction(MemorySegment.ofAddress(address));
  }

  /** A function with its own signature, as one that takes reals or structures needs. */
  @SuppressWarnings("restricted")
  public MethodHandle function(String function, FunctionDescriptor signature) {
    return Linker.nativeLinker()
        .downcallHandle(MemorySegment.ofAddress(function(function).address()), signature);
  }

  /** Calls a function that returns an int, as {@link CFunction#call} does. */
  public int call(String function, Object... arguments) {
    return (int) function(function).call(arguments);
  }

  /**
   * Calls a function that returns a status, and writes a word or an int where {@link #OUT} stands.
   *
   * @return that word; an int is its low half, as the processors are little-endian
   */
  public long fetch(IntConsumer check, String function, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answer = arena.allocate(ValueLayout.JAVA_LONG);
      Object[] passed = arguments.clone();
      passed[Arrays.asList(passed).indexOf(OUT)] = answer;
      check.accept(call(function, passed));
      return answer.get(ValueLayout.JAVA_LONG, 0);
    }
  }

  /** Calls a function that returns a static string. */
  public String describe(String function, Object... arguments) {
    return CFunction.text(function(function).call(arguments));
  }

  public static Object invoke(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw Background.unchecked(e);
    }
  }

  /** The file that holds one of the symbols within its reach. */
  public Path fileOf(String symbol) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(ValueLayout.JAVA_LONG, INFO_WORDS);
      CFunction.standard("dladdr").call(function(symbol).address(), info);
      return Path.of(CFunction.text(info.toArray(ValueLayout.JAVA_LONG)[0]))
          .toAbsolutePath()
          .normalize();
    }
  }
}
