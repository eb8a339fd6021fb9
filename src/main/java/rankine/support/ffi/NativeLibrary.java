package rankine.support.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Optional;
import rankine.support.threads.Background;

/** A C library reached through {@code java.lang.foreign}, for functions that return a status. */
@SuppressWarnings("restricted")
public final class NativeLibrary {
  private final String name;
  private final SymbolLookup symbols;

  private NativeLibrary(String name, SymbolLookup symbols) {
    this.name = name;
    this.symbols = symbols;
  }

  /** Opens the first of the names or paths that the system's loader accepts. */
  public static Optional<NativeLibrary> open(List<String> candidates) {
    for (String candidate : candidates) {
      try {
        return Optional.of(
            new NativeLibrary(candidate, SymbolLookup.libraryLookup(candidate, Arena.global())));
      } catch (IllegalArgumentException absent) {
        // The next candidate may be there.
      }
    }
    return Optional.empty();
  }

  public String name() {
    return name;
  }

  public boolean has(String function) {
    return symbols.find(function).isPresent();
  }

  public MethodHandle function(String function, FunctionDescriptor signature) {
    return Linker.nativeLinker().downcallHandle(symbols.findOrThrow(function), signature);
  }

  /** Calls a function of ints, longs and pointers that returns an int. For use off the hot path. */
  public int call(String function, Object... arguments) {
    MemoryLayout[] layouts = new MemoryLayout[arguments.length];
    for (int i = 0; i < layouts.length; i++) {
      layouts[i] =
          switch (arguments[i]) {
            case Integer _ -> ValueLayout.JAVA_INT;
            case Long _ -> ValueLayout.JAVA_LONG;
            default -> ValueLayout.ADDRESS;
          };
    }
    return (int)
        invoke(function(function, FunctionDescriptor.of(ValueLayout.JAVA_INT, layouts)), arguments);
  }

  /** Calls a function that turns a status into a static string. */
  public String describe(String function, int status) {
    FunctionDescriptor signature = FunctionDescriptor.of(ValueLayout.ADDRESS, ValueLayout.JAVA_INT);
    MemorySegment text = (MemorySegment) invoke(function(function, signature), status);
    return text.reinterpret(Integer.MAX_VALUE).getString(0);
  }

  public static Object invoke(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw Background.unchecked(e);
    }
  }
}
