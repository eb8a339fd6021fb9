package rankine.comm.mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rankine.comm.Communicator;
import rankine.comm.mpi.MpiAbi.Constant;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.ffi.CFunction;
import rankine.support.ffi.NativeLibrary;

/** An MPI's C library, loaded under a {@link SignalGuard}. */
public record MpiLibrary(NativeLibrary symbols, MpiAbi abi) {
  static final String START = "MPI_Init_thread";

  /** The largest MPI_MAX_LIBRARY_VERSION_STRING of the three interfaces. */
  private static final int VERSION_BYTES = 8192;

  /** From the library itself, or from one that is linked to it. */
  MpiLibrary(NativeLibrary symbols) {
    this(symbols, MpiAbi.of(symbols));
  }

  /** Under the standard ABI only the name tells. */
  public boolean isOpenMpi() {
    return abi == MpiAbi.STANDARD ? describe("").name().equals("Open MPI") : abi == MpiAbi.OPEN_MPI;
  }

  boolean isCrays() {
    return abi == MpiAbi.MPICH && describe("").name().contains("CRAY");
  }

  /** Refuses a Cray MPICH whose layer did not load, for which these are the loader's words. */
  void requireGpuLayer(Optional<String> complaint) {
    if (complaint.isPresent() && isCrays()) {
      throw new BadInputException(
          "MPICH_GPU_SUPPORT_ENABLED=1 needs Cray's GPU layer, which did not load ("
              + complaint.get()
              + "). Load the module of the CUDA toolkit, or unset that variable.");
    }
  }

  Path file() {
    return symbols.fileOf(START);
  }

  boolean isSame(MpiLibrary other) {
    return symbols.address(START) == other.symbols.address(START);
  }

  long constant(Constant constant) {
    return abi.value(constant, symbols);
  }

  /**
   * A preloaded profiler defines MPI's functions and calls those of PMPI, so the process's own
   * symbol comes first, unless another MPI has those names.
   */
  CFunction function(String name) {
    NativeLibrary process = NativeLibrary.ofProcess();
    boolean isGlobal = process.address("P" + START) == symbols.address("P" + START);
    return (isGlobal && process.has(name) ? process : symbols).function(name);
  }

  /** Calls a function off the hot path. */
  void call(String name, Object... arguments) {
    check(name, function(name).call(arguments));
  }

  /** Calls a function whose last argument receives an int or a handle, and returns that. */
  long ask(String name, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answer = arena.allocate(ValueLayout.JAVA_LONG);
      Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
      all[arguments.length] = answer;
      call(name, all);
      return answer.toArray(ValueLayout.JAVA_LONG)[0];
    }
  }

  static void check(String function, long status) {
    if ((int) status != 0) {
      throw new RunFailedException(function + " failed with MPI's error " + (int) status);
    }
  }

  boolean isStarted() {
    return ask("MPI_Initialized") != 0;
  }

  /**
   * Open MPI's plug-ins may look for its symbols, and so does a profiler that is not linked to it.
   * Other MPIs stay hidden: a HYPRE that was built for Open MPI would call them as it loads, and
   * abort before it could be refused.
   */
  void prepare() {
    NativeLibrary process = NativeLibrary.ofProcess();
    if (isOpenMpi() || (process.has("MPI_Finalize") && !process.has("P" + START))) {
      NativeLibrary.openGlobally(file().toString());
    }
  }

  void start(Constant threadLevel) {
    ask(START, 0, 0, constant(threadLevel));
  }

  /** Whether it takes buffers in a CUDA GPU's memory. It must have started. */
  public boolean isCudaAware() {
    String query = "MPIX_Query_cuda_support";
    return (isCrays() && CrayGpuLayer.isForCuda())
        || (symbols.has(query) && symbols.call(query) == 1);
  }

  public Communicator.Library describe(String access) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(VERSION_BYTES);
      ask("MPI_Get_library_version", text);
      return describe(text.getString(0), file(), access);
    }
  }

  /** The name and the version are the words up to the first dotted number, and that number. */
  public static Communicator.Library describe(String banner, Path file, String access) {
    String line = banner.strip().split("\n", -1)[0];
    Matcher number = Pattern.compile("v?(\\d+\\.\\d[\\w.]*)").matcher(line);
    boolean found = number.find();
    String name = found ? line.substring(0, number.start()) : line;
    return new Communicator.Library(
        name.replaceAll("(?i)^MPI VERSION\\s*:|version|:", "").strip(),
        found ? number.group(1) : "",
        file,
        access);
  }
}
