package rankine.comm;

import java.net.URI;

/** Tries Open MPI's Java bindings without joining a job. */
public final class MpiProbe {
  private MpiProbe() {}

  /** Loads both halves of the bindings and describes them, or refuses as a run would. */
  public static String bindings() {
    MpiBindings mpi = new MpiBindings();
    String version = mpi.call("MPI", "getLibVersion", null).toString().split(",", -1)[0].strip();
    String jar = mpi.type("MPI").getProtectionDomain().getCodeSource().getLocation().getPath();
    return version + ", by " + URI.create(jar).getPath();
  }
}
