package rankine.linalg.hypre;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.comm.mpi.MpiClient;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.host.Host;

/**
 * HYPRE and its MPI through JNA. Its two integer types have 32 or 64 bits, as it was built. Scalars
 * are always passed as longs, of which a narrower build reads the low half; arrays need the width.
 */
public final class HypreLibrary {
  private static final String VARIABLE = "RANKINE_HYPRE";
  private static final String REMEDY =
      "For Open MPI, install libhypre-dev (Debian, Ubuntu) or hypre-openmpi-devel (Fedora); or set "
          + VARIABLE
          + " to a libHYPRE.so built for the CPU and for the job's MPI.";

  /** Each exists only in a build for GPUs: since 2.23, before that, and with OpenMP's offload. */
  private static final List<String> GPU_SYMBOLS =
      List.of("hypre_DeviceDataCreate", "hypre_CudaDataCreate", "HYPRE_OMPOffloadOn");

  private static final int NOT_CONVERGED = 256;

  private static @Nullable HypreLibrary loaded;

  private final MpiClient library;
  private final boolean wideCounts;
  private final boolean wideIndices;

  HypreLibrary(List<String> candidates) {
    library = MpiClient.open("HYPRE 2.16 or later", candidates, "HYPRE_VersionNumber", REMEDY);
    if (GPU_SYMBOLS.stream().anyMatch(library::has)) {
      throw unfit("is built for GPUs, and would take the host's arrays for a device's");
    }
    // Since 2.29 the older name is only a macro.
    call(
        Stream.of("HYPRE_Initialize", "HYPRE_Init")
            .filter(library::has)
            .findFirst()
            .orElseThrow(() -> unfit("is older than HYPRE 2.16")));
    Pointer probe = create("HYPRE_IJVectorCreate", library.self(), 0L, 0L);
    call("HYPRE_IJVectorSetObjectType", probe, HypreVector.PARCSR);
    call("HYPRE_IJVectorInitialize", probe);
    // A narrow result leaves the upper half of its word as it was.
    long[] type = {-1};
    long[] first = {-1};
    call("HYPRE_IJVectorGetObjectType", probe, type);
    call("HYPRE_IJVectorGetLocalRange", probe, first, new long[1]);
    long[] zero = {-1, -1};
    call("HYPRE_IJVectorGetValues", probe, 1L, 0L, zero);
    call("HYPRE_IJVectorDestroy", probe);
    if (zero[0] != 0 || zero[1] != -1) {
      throw unfit("does not compute with real doubles");
    }
    wideCounts = type[0] >= 0;
    wideIndices = first[0] >= 0;
  }

  private BadInputException unfit(String fault) {
    return new BadInputException(library.name() + " " + fault + ". " + REMEDY);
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

  /** The version and the width of global indices, for the user. */
  public String describe() {
    long[][] parts = new long[4][1];
    call("HYPRE_VersionNumber", parts[0], parts[1], parts[2], parts[3]);
    return Text.format(
        "HYPRE %d.%d.%d, %d-bit indices",
        parts[0][0], parts[1][0], parts[2][0], wideIndices ? Long.SIZE : Integer.SIZE);
  }

  /** The MPI communicator of those ranks, for a matrix with that many rows or columns. */
  public Pointer communicator(Communicator comm, long extent) {
    if (!wideIndices && extent > Integer.MAX_VALUE) {
      throw new BadInputException(
          "this HYPRE has 32-bit indices, too few for %s rows. Install libhypre64m-dev, and set %s to its library.",
          extent, VARIABLE);
    }
    if (comm.size() == 1) {
      return library.self();
    }
    return library
        .world(comm)
        .orElseThrow(
            () -> new BadInputException("HYPRE uses another MPI than this job. " + REMEDY));
  }

  /** A missed tolerance is no error here: the solver's outcome reports it. */
  public void call(String function, Object... arguments) {
    int status = library.invoke(function, arguments);
    if (status != 0) {
      library.invoke("HYPRE_ClearAllErrors");
    }
    if ((status & ~NOT_CONVERGED) != 0) {
      throw new RunFailedException(
          "%s failed with HYPRE's error %s. Check that the matrix is finite and that memory is free, or run without HYPRE.",
          function, status);
    }
  }

  /** Calls a function whose last argument receives a handle. */
  public Pointer create(String function, Object... arguments) {
    PointerByReference handle = new PointerByReference();
    Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = handle;
    call(function, all);
    return handle.getValue();
  }

  public Pointer address(String function) {
    return library.address(function);
  }

  /** An array of HYPRE_Int. */
  public Object counts(int[] values) {
    return wideCounts ? Arrays.stream(values).asLongStream().toArray() : values;
  }

  /** An array of HYPRE_BigInt. */
  public Object indices(long[] values) {
    return wideIndices ? values : Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
  }
}
