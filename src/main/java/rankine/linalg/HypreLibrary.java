package rankine.linalg;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.support.BadInputException;
import rankine.support.Host;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * HYPRE and its MPI through JNA. Its two integer types have 32 or 64 bits, as it was built. Scalars
 * are always passed as longs, of which a narrower build reads the low half; arrays need the width.
 */
public final class HypreLibrary {
  private static final String VARIABLE = "RANKINE_HYPRE";
  private static final String REMEDY =
      "Install libhypre-dev (Debian, Ubuntu) or hypre-openmpi-devel (Fedora), or set "
          + VARIABLE
          + " to a libHYPRE.so built with Open MPI.";

  /** RTLD_LAZY | RTLD_GLOBAL: Open MPI's plug-ins look for its symbols. */
  private static final int OPEN_FLAGS = 0x101;

  private static final int THREAD_SERIALIZED = 2;
  private static final int NOT_CONVERGED = 256;

  /** One rank without a launcher needs no daemon and no network. */
  private static final Map<String, String> ALONE =
      Map.of("OMPI_MCA_ess_singleton_isolated", "1", "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self");

  private static @Nullable HypreLibrary loaded;

  private final com.sun.jna.NativeLibrary library;
  private final Pointer self;
  private final Pointer world;
  private final boolean wideCounts;
  private final boolean wideIndices;

  HypreLibrary(List<String> candidates) {
    library = open(candidates);
    try {
      self = library.getGlobalVariableAddress("ompi_mpi_comm_self");
      world = library.getGlobalVariableAddress("ompi_mpi_comm_world");
      library.getFunction("HYPRE_Init");
    } catch (UnsatisfiedLinkError e) {
      throw new BadInputException(
          library.getName() + " is not HYPRE 2.16 or later on Open MPI. " + REMEDY, e);
    }
    startMpi();
    call("HYPRE_Init");
    Pointer probe = create("HYPRE_IJVectorCreate", self, 0L, 0L);
    call("HYPRE_IJVectorSetObjectType", probe, HypreVector.PARCSR);
    call("HYPRE_IJVectorInitialize", probe);
    // A narrow result leaves the upper half of its word as it was.
    long[] type = {-1};
    long[] first = {-1};
    call("HYPRE_IJVectorGetObjectType", probe, type);
    call("HYPRE_IJVectorGetLocalRange", probe, first, new long[1]);
    call("HYPRE_IJVectorDestroy", probe);
    wideCounts = type[0] >= 0;
    wideIndices = first[0] >= 0;
  }

  /** Loads the library once, or refuses with the package to install. */
  public static synchronized HypreLibrary get() {
    if (loaded == null) {
      loaded =
          new HypreLibrary(
              Host.variable(VARIABLE)
                  .map(List::of)
                  .orElse(
                      List.of(
                          "libHYPRE.so",
                          "libHYPRE-2.26.0.so",
                          "/usr/lib64/openmpi/lib/libHYPRE.so")));
    }
    return loaded;
  }

  private static com.sun.jna.NativeLibrary open(List<String> candidates) {
    for (String candidate : candidates) {
      try {
        return com.sun.jna.NativeLibrary.getInstance(
            candidate, Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, OPEN_FLAGS));
      } catch (UnsatisfiedLinkError absent) {
        // The next candidate may be there.
      }
    }
    throw new BadInputException(
        "this option needs HYPRE, and " + candidates.getFirst() + " did not load. " + REMEDY);
  }

  /** HYPRE needs MPI on one rank too, where nothing else has started it. */
  private void startMpi() {
    IntByReference flag = new IntByReference();
    invoke("MPI_Initialized", flag);
    if (flag.getValue() != 0) {
      return;
    }
    List<String> unset =
        ALONE.keySet().stream().filter(name -> System.getenv(name) == null).toList();
    unset.forEach(name -> invoke("setenv", name, Objects.requireNonNull(ALONE.get(name)), 1));
    int status = invoke("MPI_Init_thread", 0L, 0L, THREAD_SERIALIZED, flag);
    unset.forEach(name -> invoke("unsetenv", name));
    if (status != 0) {
      throw new RunFailedException(
          "the MPI that HYPRE uses did not start. Try under mpirun -np 1.");
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> invoke("MPI_Finalize")));
  }

  /** The version and the width of global indices, for the user. */
  public String describe() {
    long[][] parts = new long[4][1];
    call("HYPRE_VersionNumber", parts[0], parts[1], parts[2], parts[3]);
    return Text.format(
        "HYPRE %d.%d.%d, %d-bit indices",
        parts[0][0], parts[1][0], parts[2][0], wideIndices ? Long.SIZE : Integer.SIZE);
  }

  /** The MPI communicator of those ranks, for a matrix with that many rows or columns. */
  Pointer communicator(Communicator comm, long extent) {
    if (!wideIndices && extent > Integer.MAX_VALUE) {
      throw new BadInputException(
          "this HYPRE has 32-bit indices, too few for "
              + extent
              + " rows. Install libhypre64m-dev, and set "
              + VARIABLE
              + " to its library.");
    }
    if (comm.size() == 1) {
      return self;
    }
    IntByReference size = new IntByReference();
    invoke("MPI_Comm_size", world, size);
    if (size.getValue() != comm.size()) {
      throw new BadInputException("HYPRE uses another MPI than this job. " + REMEDY);
    }
    return world;
  }

  private int invoke(String function, Object... arguments) {
    return library.getFunction(function).invokeInt(arguments);
  }

  /** A missed tolerance is no error here: the solver's outcome reports it. */
  void call(String function, Object... arguments) {
    int status = invoke(function, arguments);
    if (status != 0) {
      invoke("HYPRE_ClearAllErrors");
    }
    if ((status & ~NOT_CONVERGED) != 0) {
      throw new RunFailedException(
          function
              + " failed with HYPRE's error "
              + status
              + ". Check that the matrix is finite and that memory is free, or run without HYPRE.");
    }
  }

  /** Calls a function whose last argument receives a handle. */
  Pointer create(String function, Object... arguments) {
    PointerByReference handle = new PointerByReference();
    Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = handle;
    call(function, all);
    return handle.getValue();
  }

  Pointer address(String function) {
    return library.getFunction(function);
  }

  /** An array of HYPRE_Int. */
  Object counts(int[] values) {
    return wideCounts ? Arrays.stream(values).asLongStream().toArray() : values;
  }

  /** An array of HYPRE_BigInt. */
  Object indices(long[] values) {
    return wideIndices ? values : Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
  }
}
