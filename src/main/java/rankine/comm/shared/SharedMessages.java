package rankine.comm.shared;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Parcel;
import rankine.support.Ints;

/**
 * Messages between the ranks of a host. Each has two slots, used in turn. A rank that has finished
 * an exchange knows that its neighbours have begun it, so they are done with the other slot.
 */
final class SharedMessages implements Communicator.Messages {
  private final DoubleBuffer[] outgoing;
  private final DoubleBuffer[] incoming;
  private final DoubleBuffer own;
  private final int[] ownSlots;
  private final DoubleBuffer[] theirs;
  private final int[] theirSlots;
  private long exchanges;

  /** The neighbours must do the same. */
  SharedMessages(
      Communicator comm,
      long name,
      int[] neighbours,
      MemorySegment[] sent,
      MemorySegment[] received) {
    int count = neighbours.length;
    outgoing = new DoubleBuffer[count];
    incoming = new DoubleBuffer[count];
    ownSlots = new int[count + 1];
    long[][] addresses = new long[count][];
    for (int i = 0; i < count; i++) {
      outgoing[i] = SharedMemory.view(sent[i]);
      incoming[i] = SharedMemory.view(received[i]);
      ownSlots[i + 1] = ownSlots[i] + 2 * slotDoubles(outgoing[i]);
      addresses[i] = new long[] {name, ownSlots[i]};
    }
    theirs = new DoubleBuffer[count];
    theirSlots = new int[count];
    try {
      own = SharedMemory.create(name, ownSlots[count]);
      trade(comm, neighbours, addresses);
      for (int i = 0; i < count; i++) {
        theirs[i] = SharedMemory.open(addresses[i][0]);
        theirSlots[i] = (int) addresses[i][1];
      }
      trade(comm, neighbours, addresses);
    } catch (IOException e) {
      throw SharedMemory.failure(e);
    } finally {
      SharedMemory.unlink(name);
    }
  }

  /** Replaces what is meant for each neighbour with what that one means for this rank. */
  private static void trade(Communicator comm, int[] neighbours, long[][] values) {
    List<Parcel> sent = new ArrayList<>();
    List<Parcel> received = new ArrayList<>();
    Arena arena = Arena.ofAuto();
    for (int i = 0; i < neighbours.length; i++) {
      sent.add(new Parcel(neighbours[i], arena.allocateFrom(ValueLayout.JAVA_LONG, values[i])));
      received.add(
          new Parcel(neighbours[i], arena.allocate(ValueLayout.JAVA_LONG, values[i].length)));
    }
    comm.post(sent, received).finish();
    for (int i = 0; i < neighbours.length; i++) {
      values[i] = received.get(i).memory().toArray(ValueLayout.JAVA_LONG);
    }
  }

  /** The exchange's number has the first line to itself, so that a waiting reader slows no copy. */
  private static int slotDoubles(DoubleBuffer message) {
    return Ints.roundUp(SharedMemory.ALIGNMENT + message.capacity(), SharedMemory.ALIGNMENT);
  }

  @Override
  public void start() {
    int turn = (int) (++exchanges & 1);
    for (int i = 0; i < outgoing.length; i++) {
      int slot = ownSlots[i] + turn * slotDoubles(outgoing[i]);
      own.put(slot + SharedMemory.ALIGNMENT, outgoing[i], 0, outgoing[i].capacity());
      SharedMemory.publish(own, slot, (double) exchanges);
    }
  }

  @Override
  public void finish() {
    int turn = (int) (exchanges & 1);
    for (int i = 0; i < incoming.length; i++) {
      int slot = theirSlots[i] + turn * slotDoubles(incoming[i]);
      SharedMemory.await(theirs[i], slot, (double) exchanges);
      incoming[i].put(0, theirs[i], slot + SharedMemory.ALIGNMENT, incoming[i].capacity());
    }
  }

  @Override
  public void close() {
    // The collector unmaps the memory.
  }
}
