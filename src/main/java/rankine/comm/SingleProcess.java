package rankine.comm;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** The communicator of a run with one rank. */
public final class SingleProcess implements Communicator {
  @Override
  public int rank() {
    return 0;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    // One rank's values are the result.
  }

  @Override
  public long[][] allGather(long[] values) {
    return new long[][] {values};
  }

  @Override
  public void broadcast(int[] values) {
    // This is rank 0.
  }

  @Override
  public Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    return () -> {
      for (int i = 0; i < incoming.size(); i++) {
        incoming.get(i).memory().copyFrom(outgoing.get(i).memory());
      }
    };
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    return new Messages() {
      @Override
      public void start() {
        // The only possible neighbour is this rank, and finish() serves it.
      }

      @Override
      public void finish() {
        for (int i = 0; i < neighbours.length; i++) {
          incoming[i].copyFrom(outgoing[i]);
        }
      }
    };
  }
}
