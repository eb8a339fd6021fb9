package rankine.comm;

import java.lang.foreign.MemorySegment;
import rankine.support.BadInputException;

/**
 * A lone rank that {@link #loopsBack}, so that it does the work of an inner rank of a large job.
 */
public record Loopback(Communicator inner) implements ForwardingCommunicator {
  public static final String FLAG = "--loopback";

  /** Refuses several ranks. */
  public Loopback {
    if (inner.size() > 1) {
      throw new BadInputException(
          "%s lets one rank stand in for many, but this run has %d. Start one rank, or drop the flag.",
          FLAG, inner.size());
    }
  }

  @Override
  public boolean loopsBack() {
    return true;
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    inner.allReduce(values, count, reduction);
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    return inner.messages(neighbours, outgoing, incoming);
  }

  @Override
  public boolean acceptsDeviceMemory() {
    return inner.acceptsDeviceMemory();
  }
}
