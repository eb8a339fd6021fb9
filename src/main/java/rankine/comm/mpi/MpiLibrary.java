package rankine.comm.mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rankine.comm.Communicator;
import rankine.comm.mpi.MpiAbi.Constant;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.ffi.CFunction;
import rankine.support.ffi.NativeLibrary;
import rankine.support.host.Host;

/** An MPI's C library, loaded under a {@link SignalGuard}. */
public final class MpiLibrary {
  private static final String START = "MPI_Init_thread";

  /** The largest MPI_MAX_LIBRARY_VERSION_STRING of the three interfaces. */
  private static final int VERSION_BYTES = 8192;

  private final NativeLibrary symbols;
  private final MpiAbi abi;
  private boolean crayCuda;

  /** From the library itself, or from one that is linked to it. */
  MpiLibrary(NativeLibrary symbols) {
    this.symbols = symbols;
    symbols.function(START);
    abi = MpiAbi.of(symbols);
  }

  MpiAbi abi() {
    return abi;
  }

  /** Under the standard ABI only the name tells. */
  public boolean isOpenMpi() {
    return abi == MpiAbi.STANDARD ? describe("").name().equals("Open MPI") : abi == MpiAbi.OPEN_MPI;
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

  CFunction function(String name) {
    return symbols.function(name);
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
   * Open MPI's plug-ins may look for its symbols. Those of other MPIs stay hidden: a HYPRE that was
   * built for Open MPI would call them as it loads, and abort before it could be refused.
   */
  void prepare() {
    if (isOpenMpi()) {
      NativeLibrary.openGlobally(file().toString());
    }
    if (abi == MpiAbi.MPICH
        && Host.variable("MPICH_GPU_SUPPORT_ENABLED").equals(Optional.of("1"))) {
      loadCrayGpuLayer();
    }
  }

  /** Under that variable Cray's MPICH aborts without a layer that its compilers would link. */
  private void loadCrayGpuLayer() {
    for (String vendor : List.of("cuda", "hsa")) {
      try {
        NativeLibrary.openGlobally("libmpi_gtl_" + vendor + ".so.0");
        crayCuda = vendor.equals("cuda");
        return;
      } catch (BadInputException absent) {
        // Other MPIs have no such layer, and Cray's names the lack itself.
      }
    }
  }

  void start(Constant threadLevel) {
    ask(START, 0, 0, constant(threadLevel));
  }

  /** Whether it takes buffers in a CUDA GPU's memory. It must have started. */
  public boolean isCudaAware() {
    String query = "MPIX_Query_cuda_support";
    return crayCuda || (symbols.has(query) && symbols.call(query) == 1);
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
