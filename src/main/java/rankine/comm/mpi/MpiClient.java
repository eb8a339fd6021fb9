package rankine.comm.mpi;

import com.sun.jna.Pointer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.comm.mpi.MpiAbi.Constant;
import rankine.support.BadInputException;
import rankine.support.Text;
import rankine.support.ffi.NativeLibrary;

/**
 * A C library that calls MPI by itself, as HYPRE and ScaLAPACK do. It must be linked to the MPI
 * that this process runs, since another would not know the ranks or their handles. It is called
 * through JNA, which copies the arrays.
 */
public final class MpiClient {
  private final NativeLibrary symbols;
  private final MpiLibrary mpi;
  private final com.sun.jna.NativeLibrary library;

  private MpiClient(NativeLibrary symbols, MpiLibrary mpi) {
    this.symbols = symbols;
    this.mpi = mpi;
    library =
        com.sun.jna.NativeLibrary.getInstance(
            symbols.name(), Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, NativeLibrary.RTLD_LAZY));
  }

  /**
   * Opens the first of the names or paths that loads and goes with this process's MPI, and starts
   * MPI if nothing has. A bare name is first looked for beside the MPI library.
   *
   * @param product the library's name for the user
   * @param function one that tells the right library from others
   * @throws BadInputException with the remedy, if there is no such library
   */
  public static synchronized MpiClient open(
      String product, List<String> candidates, String function, String remedy) {
    List<String> unloadable = new ArrayList<>();
    List<String> unfit = new ArrayList<>();
    try (SignalGuard signals = new SignalGuard()) {
      Optional<String> noLayer = CrayGpuLayer.load(System.getenv());
      for (String candidate : besideMpiFirst(candidates)) {
        List<String> reasons = unloadable;
        try {
          NativeLibrary symbols = NativeLibrary.open(candidate);
          signals.restore();
          reasons = unfit;
          MpiLibrary mpi = linkedMpi(symbols, product, function);
          mpi.requireGpuLayer(noLayer);
          MpiProcess.startAlone(mpi);
          signals.restore();
          return new MpiClient(symbols, mpi);
        } catch (BadInputException e) {
          reasons.add(String.valueOf(e.getMessage()));
        }
      }
    }
    throw new BadInputException(
        unfit.isEmpty()
            ? Text.format(
                "this option needs %s, and %s did not load (%s). %s",
                product, candidates.getFirst(), unloadable.getFirst(), remedy)
            : unfit.getFirst() + ". " + remedy);
  }

  /**
   * Opens a library that may or may not have been built with MPI, and starts MPI if it needs one
   * and nothing has. Nothing if none of the candidates loads.
   *
   * @param hidden a variable that the library is not to see
   * @throws BadInputException if it was built for another MPI than this job's
   */
  public static synchronized Optional<NativeLibrary> openTool(
      String product, List<String> candidates, String function, String hidden) {
    try (SignalGuard signals = new SignalGuard()) {
      NativeEnvironment.remove(hidden);
      Optional<NativeLibrary> tool = NativeLibrary.open(candidates);
      signals.restore();
      if (tool.isPresent() && tool.get().has("MPI_Init")) {
        MpiProcess.startAlone(linkedMpi(tool.get(), product, function));
      }
      return tool;
    }
  }

  private static List<String> besideMpiFirst(List<String> candidates) {
    List<Path> mpiFiles =
        MpiProcess.running()
            .map(mpi -> List.of(mpi.file()))
            .orElseGet(
                () ->
                    new MpiSearch(System.getenv(), "")
                        .candidates().stream().limit(1).map(Path::of).toList());
    List<String> all = new ArrayList<>();
    for (Path mpiFile : mpiFiles) {
      for (String name : candidates) {
        Path beside = mpiFile.resolveSibling(name);
        if (mpiFile.isAbsolute() && !name.contains("/") && Files.isRegularFile(beside)) {
          all.add(beside.toString());
        }
      }
    }
    all.addAll(candidates);
    return all;
  }

  private static MpiLibrary linkedMpi(NativeLibrary symbols, String product, String function) {
    if (symbols.address(function) == 0 || symbols.address("MPI_Init") == 0) {
      throw new BadInputException(symbols.name() + " is not " + product + " on MPI");
    }
    MpiLibrary linked = new MpiLibrary(symbols);
    MpiLibrary running = MpiProcess.running().orElse(linked);
    if (!running.isSame(linked)) {
      throw new BadInputException(
          "%s was built for another MPI than this job's: it uses %s, and the job %s",
          symbols.fileOf(function), linked.file(), running.file());
    }
    return running;
  }

  public String name() {
    return symbols.name();
  }

  /** Whether the library, or one that it needs, defines that symbol. */
  public boolean has(String symbol) {
    return symbols.address(symbol) != 0;
  }

  public Pointer address(String symbol) {
    return library.getGlobalVariableAddress(symbol);
  }

  /** Returns the function's status, which means nothing if it has none. */
  public int invoke(String function, Object... arguments) {
    MpiProcess.CLIENT_CALLS.lock();
    try {
      return library.getFunction(function).invokeInt(arguments);
    } finally {
      MpiProcess.CLIENT_CALLS.unlock();
    }
  }

  /** MPI_COMM_SELF. A handle that is an int travels in the pointer's low half. */
  public Pointer self() {
    return new Pointer(mpi.constant(Constant.COMM_SELF));
  }

  /** MPI_COMM_WORLD, unless the library's is not those ranks. */
  public Optional<Pointer> world(Communicator comm) {
    Pointer world = new Pointer(mpi.constant(Constant.COMM_WORLD));
    int[] size = {0};
    invoke("MPI_Comm_size", world, size);
    return size[0] == comm.size() ? Optional.of(world) : Optional.empty();
  }
}
