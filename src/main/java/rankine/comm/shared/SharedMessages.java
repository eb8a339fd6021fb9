package rankine.comm.shared;

import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import rankine.comm.Communicator;
import rankine.support.Ints;

/**
 * Messages between the ranks of a host. Each has two slots, used in turn. A rank that has finished
 * an exchange knows that its neighbours have begun it, so they are done with the other slot. The
 * collector unmaps the memory.
 */
final class SharedMessages implements Communicator.Messages {
  private final List<Link> links = new ArrayList<>();
  private final BitSet served = new BitSet();
  private final LongConsumer onLongWait;
  private long exchanges;

  /** The two ways to one neighbour: the caller's buffers, and the slots in each rank's memory. */
  private record Link(
      DoubleBuffer outgoing,
      DoubleBuffer incoming,
      DoubleBuffer own,
      int ownSlot,
      DoubleBuffer theirs,
      int theirSlot) {}

  /**
   * Serves the neighbours with which both ways can be had; they must do the same.
   *
   * @param obstacles is told why this rank could not make or open some memory
   */
  SharedMessages(
      Communicator comm,
      int[] neighbours,
      MemorySegment[] sent,
      MemorySegment[] received,
      Consumer<String> obstacles) {
    onLongWait = comm::keepWaiting;
    int count = neighbours.length;
    int[] slots = new int[count + 1];
    for (int i = 0; i < count; i++) {
      slots[i + 1] = slots[i] + 2 * slotDoubles(SharedMemory.view(sent[i]));
    }
    long name = SharedMemory.freshName();
    try {
      DoubleBuffer own =
          SharedMemory.attempt(() -> SharedMemory.create(name, slots[count]), obstacles);
      long[][] told = new long[count][];
      for (int i = 0; i < count; i++) {
        told[i] = new long[] {own == null ? 0 : name, slots[i]};
      }
      long[][] addresses = comm.exchange(neighbours, told);
      DoubleBuffer[] theirs = new DoubleBuffer[count];
      for (int i = 0; i < count; i++) {
        long file = addresses[i][0];
        theirs[i] =
            file == 0 ? null : SharedMemory.attempt(() -> SharedMemory.open(file), obstacles);
        told[i] = new long[] {theirs[i] == null ? 0 : 1};
      }
      long[][] opened = comm.exchange(neighbours, told);
      for (int i = 0; i < count; i++) {
        if (own != null && theirs[i] != null && opened[i][0] == 1) {
          served.set(i);
          links.add(
              new Link(
                  SharedMemory.view(sent[i]),
                  SharedMemory.view(received[i]),
                  own,
                  slots[i],
                  theirs[i],
                  (int) addresses[i][1]));
        }
      }
    } finally {
      SharedMemory.unlink(name);
    }
  }

  /** Whether it carries the messages of the neighbour at that place in the list. */
  boolean serves(int neighbour) {
    return served.get(neighbour);
  }

  /** The exchange's number has the first line to itself, so that a waiting reader slows no copy. */
  private static int slotDoubles(DoubleBuffer message) {
    return Ints.roundUp(SharedMemory.ALIGNMENT + message.capacity(), SharedMemory.ALIGNMENT);
  }

  @Override
  public void start() {
    int turn = (int) (++exchanges & 1);
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get(i);
      int slot = link.ownSlot + turn * slotDoubles(link.outgoing);
      link.own.put(slot + SharedMemory.ALIGNMENT, link.outgoing, 0, link.outgoing.capacity());
      SharedMemory.publish(link.own, slot, (double) exchanges);
    }
  }

  @Override
  public void finish() {
    int turn = (int) (exchanges & 1);
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get(i);
      int slot = link.theirSlot + turn * slotDoubles(link.incoming);
      SharedMemory.await(link.theirs, slot, (double) exchanges, onLongWait);
      link.incoming.put(0, link.theirs, slot + SharedMemory.ALIGNMENT, link.incoming.capacity());
    }
  }
}
