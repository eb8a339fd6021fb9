package rankine.hydro;

import rankine.comm.Communicator;

/** The least, the mean and the greatest of a value that each rank has. */
public record OverRanks(double min, double mean, double max) {
  /** Collective. A value that is not a number on some rank gives none. */
  public static OverRanks of(Communicator comm, double own) {
    double[] ends = {-own, own};
    comm.allReduce(ends, ends.length, Communicator.Reduction.MAX);
    double mean = comm.sum(own) / comm.size();
    return Double.isNaN(mean)
        ? new OverRanks(mean, mean, mean)
        : new OverRanks(0 - ends[0], Math.clamp(mean, -ends[0], ends[1]), ends[1]);
  }
}
