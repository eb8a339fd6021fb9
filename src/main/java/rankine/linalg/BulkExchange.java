package rankine.linalg;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.IntStream;
import rankine.comm.Communicator;

/**
 * An all-to-all of any size, from native buffers and only between ranks that have something to say.
 * Open MPI's Java bindings size their copy of a heap array wrongly in MPI_Alltoallv, and overrun it
 * above 64 KB.
 */
final class BulkExchange {
  private BulkExchange() {}

  /** Sends {@code outgoing[r]} to rank r, and returns what each rank sent here. Collective. */
  static long[][] allToAll(Communicator comm, long[][] outgoing) {
    long[][] lengths =
        comm.allToAll(
            Arrays.stream(outgoing)
                .map(values -> new long[] {values.length})
                .toArray(long[][]::new));
    int[] partners =
        IntStream.range(0, comm.size())
            .filter(rank -> rank != comm.rank() && outgoing[rank].length + lengths[rank][0] > 0)
            .toArray();
    long[][] incoming = new long[comm.size()][0];
    incoming[comm.rank()] = outgoing[comm.rank()];
    if (partners.length > 0) {
      // The buffers live while any of them is reachable.
      Arena arena = Arena.ofAuto();
      MemorySegment[] sent =
          Arrays.stream(partners)
              .mapToObj(rank -> arena.allocateFrom(ValueLayout.JAVA_LONG, outgoing[rank]))
              .toArray(MemorySegment[]::new);
      MemorySegment[] received =
          Arrays.stream(partners)
              .mapToObj(rank -> arena.allocate(ValueLayout.JAVA_LONG, lengths[rank][0]))
              .toArray(MemorySegment[]::new);
      try (Communicator.Messages messages = comm.messages(partners, sent, received)) {
        messages.start();
        messages.finish();
      }
      for (int i = 0; i < partners.length; i++) {
        incoming[partners[i]] = received[i].toArray(ValueLayout.JAVA_LONG);
      }
    }
    return incoming;
  }
}
