package rankine.comm.mpi;

import java.util.Optional;
import rankine.comm.Communicator;
import rankine.comm.Launch;
import rankine.support.BadInputException;

/** Looks for MPI as a run would, without joining a job. */
public final class MpiProbe {
  private MpiProbe() {}

  /** The library of the job that has been joined, or else the one that this environment offers. */
  private static MpiLibrary find() {
    Optional<MpiLibrary> running = MpiProcess.running();
    if (running.isPresent()) {
      return running.get();
    }
    String launcher = Launch.detect(System.getenv()).map(Launch::launcher).orElse("");
    try (SignalGuard signals = new SignalGuard()) {
      Optional<String> noLayer = CrayGpuLayer.load(System.getenv());
      MpiLibrary library = new MpiSearch(System.getenv(), launcher).open(signals);
      library.requireGpuLayer(noLayer);
      return library;
    }
  }

  /** Loads the library and gives its name, version and file, or refuses as a run would. */
  public static String library() {
    Communicator.Library library = find().describe("");
    return library.name() + " " + library.version() + ", " + library.path();
  }

  /** Loads both halves of Open MPI's Java bindings and describes them, or refuses. */
  public static String bindings() {
    if (new MpiSearch(System.getenv(), "").isOverridden()) {
      throw new BadInputException(MpiSearch.VARIABLE + " names the library to call");
    }
    MpiBindings mpi =
        MpiBindings.of(find())
            .orElseThrow(
                () ->
                    new BadInputException(
                        "this MPI has none, and is called through its C functions"));
    String version = mpi.call("MPI", "getLibVersion", null).toString().split(",", -1)[0].strip();
    return version + ", by " + mpi.jar();
  }
}
