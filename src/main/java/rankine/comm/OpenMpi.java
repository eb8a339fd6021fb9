package rankine.comm;

/** The earlier name of {@link Mpi}. It too joins a job of any MPI. */
public final class OpenMpi extends Mpi implements Communicator {
  private OpenMpi(Launch launch) {
    super(launch);
  }

  /** As {@link Mpi#join}. */
  public static OpenMpi join(Launch launch) {
    OpenMpi mpi = new OpenMpi(launch);
    mpi.yieldIfCrowded();
    return mpi;
  }
}
