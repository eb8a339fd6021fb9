package rankine.support.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Optional;
import rankine.support.BadInputException;

/**
 * A library opened by the system's loader itself. Unlike the JDK's look-up, that says why a library
 * did not load and where it lies, and can show its symbols to the plug-ins that it loads later.
 */
public final class SharedObject {
  public static final int RTLD_LAZY = 1;
  private static final int RTLD_GLOBAL = 0x100;

  /** A Dl_info is four pointers, the file's name first. */
  private static final int INFO_WORDS = 4;

  private static final CFunction DLOPEN = CFunction.standard("dlopen");
  private static final CFunction DLERROR = CFunction.standard("dlerror");
  private static final CFunction DLSYM = CFunction.standard("dlsym");

  private final String name;
  private final long handle;

  private SharedObject(String name, int flags) {
    this.name = name;
    try (Arena arena = Arena.ofConfined()) {
      handle = DLOPEN.call(arena.allocateFrom(name), flags);
      if (handle == 0) {
        long reason = DLERROR.call();
        throw new BadInputException(reason == 0 ? name + " did not load" : CFunction.text(reason));
      }
    }
  }

  /**
   * Opens a path, or a bare name wherever the loader finds it.
   *
   * @throws BadInputException with the loader's own words
   */
  public static SharedObject open(String name) {
    return new SharedObject(name, RTLD_LAZY);
  }

  /** Lets all libraries that are loaded later see its symbols. */
  public SharedObject global() {
    return new SharedObject(name, RTLD_LAZY | RTLD_GLOBAL);
  }

  public String name() {
    return name;
  }

  /** Of a symbol in the library or in those that it needs; 0 if there is none. */
  public long address(String symbol) {
    try (Arena arena = Arena.ofConfined()) {
      return DLSYM.call(handle, arena.allocateFrom(symbol));
    }
  }

  public Optional<CFunction> find(String function) {
    long address = address(function);
    return address == 0
        ? Optional.empty()
        : Optional.of(new CFunction(MemorySegment.ofAddress(address)));
  }

  public CFunction function(String function) {
    Optional<CFunction> found = find(function);
    if (found.isEmpty()) {
      throw new BadInputException(name + " has no " + function);
    }
    return found.get();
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
