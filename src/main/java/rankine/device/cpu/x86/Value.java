package rankine.device.cpu.x86;

import com.carrotsearch.hppc.IntArrayList;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.Loop;

/** A vector in a loop's body, and where it is while the body is emitted. */
final class Value {
  static final int NOWHERE = -1;

  /** The instructions that read it, in order. */
  final IntArrayList uses = new IntArrayList(4);

  /** How many of those have been emitted. */
  int used;

  int register = NOWHERE;

  /** Whether it keeps its register through all trips. */
  boolean pinned;

  /** A place in the loop's arrays that holds it. */
  Loop.@Nullable Access stored;

  /** Its constant, or its place on the stack. */
  @Nullable Place kept;

  int nextUse() {
    return used < uses.size() ? uses.get(used) : Integer.MAX_VALUE;
  }

  /** Whether its register is free after that instruction. */
  boolean diesAt(int instruction) {
    return !pinned && uses.get(uses.size() - 1) == instruction;
  }

  boolean isInMemory() {
    return stored != null || kept != null;
  }
}
