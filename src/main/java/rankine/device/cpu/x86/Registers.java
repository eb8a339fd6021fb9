package rankine.device.cpu.x86;

import java.util.BitSet;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.Loop;

/** The vector registers. When none is free, the value that is wanted last gives way. */
final class Registers {
  private final Assembler code;
  private final Function<Loop.Access, Place> addresses;
  private final @Nullable Value[] holders;
  private final BitSet spillsInUse = new BitSet();

  /** A bit for each register that the current instruction needs. */
  private int locked;

  Registers(Assembler code, Function<Loop.Access, Place> addresses) {
    this.code = code;
    this.addresses = addresses;
    holders = new Value[count(code)];
  }

  static int count(Assembler code) {
    return code.isEvex() ? 32 : 16;
  }

  /** The value's register, or else its place in memory. */
  Place place(Value value) {
    if (value.register != Value.NOWHERE) {
      return new Place.Register(value.register);
    }
    return value.kept != null ? value.kept : addresses.apply(Objects.requireNonNull(value.stored));
  }

  /** Keeps the value where it is during this instruction. */
  void lock(Value value) {
    locked |= value.register == Value.NOWHERE ? 0 : 1 << value.register;
  }

  /** Brings the value into a register for this instruction. */
  int load(Value value) {
    if (value.register == Value.NOWHERE) {
      assign(value, copy(value));
    }
    lock(value);
    return value.register;
  }

  /** A register with a copy of the value, which may be overwritten. */
  int copy(Value value) {
    int register = take();
    code.load(register, place(value));
    return register;
  }

  /** A free register, locked. */
  int take() {
    int best = Value.NOWHERE;
    long bestDistance = -1;
    for (int register = 0; register < holders.length; register++) {
      Value holder = holders[register];
      long distance = holder == null ? Long.MAX_VALUE : holder.pinned ? -1 : distance(holder);
      if ((locked >>> register & 1) == 0 && distance > bestDistance) {
        best = register;
        bestDistance = distance;
      }
    }
    evict(best);
    locked |= 1 << best;
    return best;
  }

  /** A value that needs no store may give way a few instructions sooner. */
  private static long distance(Value value) {
    return value.nextUse() + (value.isInMemory() ? 8L : 0);
  }

  private void evict(int register) {
    Value holder = holders[register];
    if (holder != null) {
      if (!holder.isInMemory()) {
        int spill = spillsInUse.nextClearBit(0);
        spillsInUse.set(spill);
        holder.kept = CallBlock.spill(spill);
        code.packed(Assembler.Packed.STORE, register, 0, holder.kept);
      }
      holder.register = Value.NOWHERE;
      holders[register] = null;
    }
  }

  void assign(Value value, int register) {
    value.register = register;
    holders[register] = value;
  }

  /** Ends an instruction, and frees what it read last. */
  void release(Value... read) {
    locked = 0;
    for (Value value : read) {
      if (++value.used == value.uses.size() && !value.pinned) {
        if (value.register != Value.NOWHERE) {
          holders[value.register] = null;
        }
        if (value.kept instanceof Place.Memory spill) {
          spillsInUse.clear(CallBlock.spillNumber(spill));
        }
      }
    }
  }
}
