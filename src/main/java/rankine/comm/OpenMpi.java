package rankine.comm;

/** The earlier name of {@link Mpi}. It too joins a job of any MPI. */
public final class OpenMpi extends Mpi {
  private OpenMpi(Launch launch) {
    super(launch);
  }

  /** As {@link Mpi#join}. */
  public static OpenMpi join(Launch launch) {
    return new OpenMpi(launch);
  }
}
