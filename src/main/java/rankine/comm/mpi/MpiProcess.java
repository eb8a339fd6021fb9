package rankine.comm.mpi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import rankine.comm.Launch;
import rankine.comm.mpi.MpiAbi.Constant;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** Starts the one MPI that a process can have: as a rank of a job, or alone for a C library. */
public final class MpiProcess {
  /** Held during each call of a C library that uses MPI, so that MPI never ends under one. */
  static final Lock CLIENT_CALLS = new ReentrantLock(/* fair= */ true);

  /** How long an exit waits for such a call, before it leaves MPI unfinished. */
  private static final Duration EXIT_PATIENCE = Duration.ofSeconds(1);

  /** One rank of Open MPI without a launcher needs no daemon and no network. */
  private static final Map<String, String> ALONE =
      Map.of("OMPI_MCA_ess_singleton_isolated", "1", "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self");

  private static @Nullable MpiLibrary running;

  /** A rank's hold on its job. */
  public record Joined(MpiLibrary library, MpiCalls calls, String access) {}

  private MpiProcess() {}

  static synchronized Optional<MpiLibrary> running() {
    return Optional.ofNullable(running);
  }

  /** Collective. */
  public static synchronized Joined join(Launch launch) {
    MpiSearch search = new MpiSearch(System.getenv(), launch.launcher());
    try (SignalGuard signals = new SignalGuard()) {
      Optional<String> noLayer = CrayGpuLayer.load(System.getenv());
      MpiLibrary library = open(search, launch, signals);
      library.requireGpuLayer(noLayer);
      if (library.isOpenMpi()) {
        launch.checkWiring(System.getenv());
        if (needsNoFabric(System.getenv(), Path.of("/sys/class"))) {
          NativeEnvironment.set("OMPI_MCA_mtl", "^psm,psm2,ofi");
          // Some builds search the PCI bus for the nearest card, which takes 16 ranks 0.1 s.
          if (!System.getenv().containsKey("HWLOC_COMPONENTS")) {
            NativeEnvironment.set("HWLOC_COMPONENTS", "-pci,-linux:pci,-linux:io");
          }
        }
      }
      Optional<MpiBindings> bindings =
          search.isOverridden() || library.isStarted() ? Optional.empty() : MpiBindings.of(library);
      library.prepare();
      Joined joined = start(library, bindings);
      running = library;
      checkSize(launch, joined);
      return joined;
    }
  }

  /**
   * Whether the job has one host, that has no card of a fast network, and the user has chosen no
   * transport. Open MPI would still load the libraries of PSM to find that out, which sleep 0.2 s.
   */
  static boolean needsNoFabric(Map<String, String> environment, Path deviceClasses) {
    for (String kind : List.of("infiniband", "cxi")) {
      String[] cards = deviceClasses.resolve(kind).toFile().list();
      if (cards != null && cards.length > 0) {
        return false;
      }
    }
    return !environment.containsKey("OMPI_MCA_pml")
        && !environment.containsKey("OMPI_MCA_mtl")
        && environment
            .getOrDefault("OMPI_COMM_WORLD_LOCAL_SIZE", "")
            .equals(environment.get("OMPI_COMM_WORLD_SIZE"));
  }

  private static MpiLibrary open(MpiSearch search, Launch launch, SignalGuard signals) {
    try {
      return search.open(signals);
    } catch (BadInputException e) {
      throw new BadInputException(
          Text.format(
              "started by %s, but its MPI library did not load (%s). Load that MPI's module, or set %s to its libmpi.so.",
              launch.launcher(), e.getMessage(), MpiSearch.VARIABLE),
          e);
    }
  }

  private static Joined start(MpiLibrary library, Optional<MpiBindings> bindings) {
    String remark = "";
    if (bindings.isPresent()) {
      try {
        MpiCalls calls = BindingCalls.start(library, bindings.get());
        return new Joined(library, calls, calls.access());
      } catch (BadInputException | RunFailedException | LinkageError e) {
        remark = " (" + bindings.get().jar() + " does not work: " + e.getMessage() + ")";
      }
    }
    MpiCalls calls = new MpiCalls(library);
    return new Joined(library, calls, calls.access() + remark);
  }

  /** An MPI that does not understand the launcher makes each process a job of its own. */
  private static void checkSize(Launch launch, Joined joined) {
    int size = joined.calls().size();
    if (launch.size() == 0 ? launch.rank() >= size : launch.size() != size) {
      finishAtExit(joined.library());
      throw new BadInputException(
          "%s started %s processes, but %s sees %d. Set %s to the library that belongs to the launcher; under srun, choose the --mpi= that this MPI was built for.",
          launch.launcher(),
          launch.size() == 0 ? "several" : launch.size(),
          joined.library().file(),
          size,
          MpiSearch.VARIABLE);
    }
  }

  /** Starts MPI for a C library that needs it on one rank too, unless it is running. */
  static synchronized void startAlone(MpiLibrary library) {
    running = library;
    if (library.isStarted()) {
      return;
    }
    Map<String, String> environment = System.getenv();
    List<String> changed = new ArrayList<>();
    if (library.isOpenMpi()) {
      ALONE.forEach(
          (name, value) -> {
            if (!environment.containsKey(name)) {
              NativeEnvironment.set(name, value);
              changed.add(name);
            }
          });
    }
    // Open MPI aborts in a step of Slurm that offers no process manager. In the shell of
    // srun --pty, any MPI would wait for the step's other tasks.
    boolean inShell = Launch.isInSrunsShell(environment);
    if (inShell || (library.isOpenMpi() && !Launch.hasProcessManager(environment))) {
      for (String name : environment.keySet()) {
        if (name.startsWith("SLURM_") || (inShell && name.startsWith("PMI"))) {
          NativeEnvironment.remove(name);
          changed.add(name);
        }
      }
    }
    try {
      library.prepare();
      library.start(Constant.THREAD_SERIALIZED);
    } finally {
      changed.forEach(NativeEnvironment::reset);
    }
    finishAtExit(library);
  }

  /** On SIGTERM the hook runs beside the solver, which it stops for good at its next call. */
  private static void finishAtExit(MpiLibrary library) {
    Runnable finish =
        () -> {
          try {
            if (CLIENT_CALLS.tryLock(EXIT_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
              library.call("MPI_Finalize");
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(finish));
  }
}
