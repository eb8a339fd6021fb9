package rankine.linalg.dense;

import java.lang.foreign.MemorySegment;
import java.util.List;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Parcel;

/** Moves matrices between two layouts through a buffer of fixed size, a pair of ranks at a time. */
record Redistribution(Communicator comm, GemmProblem problem, MemorySegment staging) {

  /** Collective: target ← source + β target. Returns the bytes that came from other ranks. */
  long move(
      Operand operand,
      Distribution from,
      GemmMatrix source,
      Distribution to,
      GemmMatrix target,
      double beta) {
    MemorySegment outbox = staging.asSlice(0, staging.byteSize() / 2);
    MemorySegment inbox = staging.asSlice(staging.byteSize() / 2);
    long received = 0;
    for (int shift = 0; shift < comm.size(); shift++) {
      int ahead = (comm.rank() + shift) % comm.size();
      int behind = Math.floorMod(comm.rank() - shift, comm.size());
      Overlap outgoing = new Overlap(source, to.share(problem, operand, ahead));
      Overlap incoming = new Overlap(target, from.share(problem, operand, behind));
      while (!outgoing.isDone() || !incoming.isDone()) {
        MemorySegment sent = outgoing.portion(outbox);
        MemorySegment arrived = shift == 0 ? sent : incoming.portion(inbox);
        outgoing.pack(sent);
        if (shift > 0) {
          comm.post(parcels(ahead, sent), parcels(behind, arrived)).finish();
          received += arrived.byteSize();
        }
        incoming.unpack(arrived, beta);
      }
    }
    return received;
  }

  private static List<Parcel> parcels(int peer, MemorySegment memory) {
    return memory.byteSize() == 0 ? List.of() : List.of(new Parcel(peer, memory));
  }
}
