package rankine.comm;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * A C library that calls Open MPI by itself, as HYPRE and ScaLAPACK do. It is reached through JNA,
 * and MPI's own symbols through it.
 */
public final class MpiClient {
  /** RTLD_LAZY | RTLD_GLOBAL: Open MPI's plug-ins look for its symbols. */
  private static final int OPEN_FLAGS = 0x101;

  private static final int THREAD_SERIALIZED = 2;
  private static final String WORLD = "ompi_mpi_comm_world";

  /** One rank without a launcher needs no daemon and no network. */
  private static final Map<String, String> ALONE =
      Map.of("OMPI_MCA_ess_singleton_isolated", "1", "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self");

  private final String name;
  private final com.sun.jna.NativeLibrary library;

  private MpiClient(String name) {
    this.name = name;
    library =
        com.sun.jna.NativeLibrary.getInstance(
            name, Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, OPEN_FLAGS));
  }

  /**
   * Opens the first of the names or paths that the system's loader accepts, and starts MPI.
   *
   * @param product the library's name for the user
   * @param function one that tells the right library from others
   * @throws BadInputException with the remedy, if there is no such library on Open MPI
   */
  public static MpiClient open(
      String product, List<String> candidates, String function, String remedy) {
    List<String> reasons = new ArrayList<>();
    for (String candidate : candidates) {
      try {
        MpiClient client = new MpiClient(candidate);
        if (!client.has(WORLD) || !client.has(function)) {
          throw new BadInputException(candidate + " is not " + product + " on Open MPI. " + remedy);
        }
        client.startMpi();
        return client;
      } catch (UnsatisfiedLinkError e) {
        // JNA puts the loader's own complaint, which names a missing dependency, on the second
        // line.
        reasons.add(String.valueOf(e.getMessage()).lines().limit(2).toList().getLast());
      }
    }
    throw new BadInputException(
        Text.format(
            "this option needs %s, and %s did not load (%s). %s",
            product, candidates.getFirst(), reasons.getFirst(), remedy));
  }

  public String name() {
    return name;
  }

  private boolean has(String symbol) {
    try {
      address(symbol);
      return true;
    } catch (UnsatisfiedLinkError absent) {
      return false;
    }
  }

  public Pointer address(String symbol) {
    return library.getGlobalVariableAddress(symbol);
  }

  /** Returns the function's status, which means nothing if it has none. */
  public int invoke(String function, Object... arguments) {
    return library.getFunction(function).invokeInt(arguments);
  }

  /** The library needs MPI on one rank too, where nothing else has started it. */
  private void startMpi() {
    int[] flag = {0};
    invoke("MPI_Initialized", flag);
    if (flag[0] != 0) {
      return;
    }
    List<String> unset = ALONE.keySet().stream().filter(key -> System.getenv(key) == null).toList();
    unset.forEach(key -> invoke("setenv", key, Objects.requireNonNull(ALONE.get(key)), 1));
    int status = invoke("MPI_Init_thread", 0L, 0L, THREAD_SERIALIZED, flag);
    unset.forEach(key -> invoke("unsetenv", key));
    if (status != 0) {
      throw new RunFailedException(
          "the MPI that " + name + " uses did not start. Try under mpirun -np 1.");
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> invoke("MPI_Finalize")));
  }

  /** MPI_COMM_SELF. */
  public Pointer self() {
    return address("ompi_mpi_comm_self");
  }

  /** MPI_COMM_WORLD, unless the library's is not those ranks, as when it uses another MPI. */
  public Optional<Pointer> world(Communicator comm) {
    int[] size = {0};
    invoke("MPI_Comm_size", address(WORLD), size);
    return size[0] == comm.size() ? Optional.of(address(WORLD)) : Optional.empty();
  }
}
