package rankine.device.cpu.x86;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.x86.Assembler.Packed;

/** Emits the straight-line body of a loop, in the order in which it was written. */
final class BodyEmitter {
  /** The predicate "less than, and false for what is not a number". */
  private static final int LESS = 0x11;

  private final Loop loop;
  private final Assembler code;
  private final Function<Loop.Access, Place> addresses;
  private final Registers registers;
  private final List<Instruction> instructions;

  /** The running sums that stay in registers, by the store that they spare. */
  private final Map<Integer, Value> sums = new TreeMap<>();

  BodyEmitter(Loop loop, Assembler code, Function<Loop.Access, Place> addresses) {
    this.loop = loop;
    this.code = code;
    this.addresses = addresses;
    registers = new Registers(code, addresses);
    instructions = Instruction.select(loop, code.isEvex());
  }

  /**
   * Before the first trip: loads what stays in one place through all trips, as far as registers can
   * be spared. Running sums come first, and then the values that are read most.
   */
  void pin() {
    Set<Value> still = new LinkedHashSet<>();
    for (Instruction instruction : instructions) {
      for (Value value : instruction.in()) {
        if (isInvariant(value)) {
          still.add(value);
        }
      }
    }
    List<Value> ranked = new ArrayList<>(still);
    ranked.sort(Comparator.comparingInt(value -> -value.uses.size()));
    int spare = Registers.count(code) - mostAlive() - 2;
    for (int at = 1; at < instructions.size() && spare > 0; at++) {
      Value sum = runningSum(at);
      if (sum != null) {
        sums.put(at, sum);
        registers.load(sum);
        sum.pinned = true;
        spare--;
      }
    }
    for (int i = 0; i < Math.min(spare, ranked.size()); i++) {
      registers.load(ranked.get(i));
      ranked.get(i).pinned = true;
    }
    registers.release();
  }

  /** After the last trip. */
  void storeSums() {
    for (Value sum : sums.values()) {
      code.packed(
          Packed.STORE, sum.register, 0, addresses.apply(Objects.requireNonNull(sum.stored)));
    }
  }

  /** The s of "s = a b + s", if that instruction is its store and nothing else reads either s. */
  private @Nullable Value runningSum(int at) {
    Instruction store = instructions.get(at);
    Instruction fma = instructions.get(at - 1);
    Value sum = store.result();
    boolean adds =
        fma.kind() == Packed.FMA_231 && fma.in()[2] == sum && store.in()[0] == fma.result();
    return adds
            && sum != null
            && store.target() != null
            && loop.walks().get(store.target().walk()).isStill()
            && sum.uses.size() + store.in()[0].uses.size() == 2
        ? sum
        : null;
  }

  private boolean isInvariant(Value value) {
    Loop.Access access = value.stored;
    return access == null
        ? value.kept != null
        : loop.walks().get(access.walk()).isStill() && !loop.stores().contains(access);
  }

  /** The most values, invariants aside, that have been met and will be read again. */
  private int mostAlive() {
    int alive = 0;
    int most = 0;
    Set<Value> met = new LinkedHashSet<>();
    for (int at = 0; at < instructions.size(); at++) {
      Instruction instruction = instructions.get(at);
      for (Value value : instruction.in()) {
        if (!isInvariant(value)) {
          alive += met.add(value) ? 1 : 0;
          alive -= value.diesAt(at) && met.remove(value) ? 1 : 0;
        }
      }
      if (instruction.target() == null && met.add(instruction.result())) {
        alive += Objects.requireNonNull(instruction.result()).uses.isEmpty() ? 0 : 1;
      }
      most = Math.max(most, alive);
    }
    return most;
  }

  /**
   * Spreads so many prefetches among the instructions. A burst would fill the core's buffers for
   * missing lines, and stop the arithmetic that could hide them.
   */
  void emit(int fetches, IntConsumer prefetch) {
    for (int at = 0, fetched = 0; at < instructions.size(); at++) {
      while (fetched * instructions.size() < (at + 1) * fetches) {
        prefetch.accept(fetched++);
      }
      Instruction instruction = instructions.get(at);
      for (Value value : instruction.in()) {
        registers.lock(value);
      }
      if (sums.containsKey(at + 1)) {
        addToSum(instruction.in(), instruction.signs(), at++);
      } else if (instruction.target() != null) {
        store(instruction.in()[0], instruction.target(), instruction.result(), at);
      } else {
        int register =
            instruction.kind() == Packed.FMA_231
                ? fma(instruction.in(), instruction.signs(), at)
                : compute(instruction.kind(), instruction.in(), at);
        registers.release(instruction.in());
        if (register != Value.NOWHERE) {
          registers.assign(Objects.requireNonNull(instruction.result()), register);
        }
      }
    }
  }

  private void store(Value value, Loop.Access target, @Nullable Value overwritten, int at) {
    if (overwritten != null
        && !overwritten.diesAt(at)
        && overwritten.nextUse() < instructions.size()) {
      registers.load(overwritten);
      overwritten.stored = null;
    }
    code.packed(Packed.STORE, registers.load(value), 0, addresses.apply(target));
    value.stored = value.isInMemory() ? value.stored : target;
    registers.release(value);
  }

  private void addToSum(Value[] in, int signs, int at) {
    int remote = staysInMemory(in[0], at) ? 0 : 1;
    int first = registers.load(in[1 - remote]);
    if (!staysInMemory(in[remote], at)) {
      registers.load(in[remote]);
    }
    code.packed(Packed.FMA_231, signs, in[2].register, first, registers.place(in[remote]));
    registers.release(in);
  }

  /** Whether the instruction should read the value from memory, and spare a load. */
  private boolean staysInMemory(Value value, int at) {
    // With one lane, a packed instruction would read past the double.
    return value.register == Value.NOWHERE
        && (value.kept instanceof Place.Constant || (code.lanes() > 1 && value.diesAt(at)));
  }

  private int compute(Packed kind, Value[] in, int at) {
    boolean commutes = kind == Packed.ADD || kind == Packed.MULTIPLY;
    boolean swaps = commutes && in[1].register != Value.NOWHERE;
    Value last = in[in.length == 1 || swaps ? 0 : 1];
    int first = in.length == 1 ? 0 : registers.load(in[swaps ? 1 : 0]);
    int selector = in.length == 3 ? registers.load(in[2]) : 0;
    if (!staysInMemory(last, at)) {
      registers.load(last);
    }
    boolean toMask = kind == Packed.COMPARE && code.isEvex();
    int target = toMask ? Assembler.MASK_REGISTER : dyingOrFree(in, at);
    code.packed(kind, target, first, registers.place(last));
    if (kind == Packed.COMPARE || kind == Packed.BLEND_BY_VECTOR) {
      code.emit(kind == Packed.COMPARE ? LESS : selector << 4);
    }
    return toMask ? Value.NOWHERE : target;
  }

  private int dyingOrFree(Value[] in, int at) {
    for (Value value : in) {
      if (value.register != Value.NOWHERE && value.diesAt(at)) {
        return value.register;
      }
    }
    return registers.take();
  }

  /** in[0] in[1] + in[2]. The result replaces one operand, and one other may be in memory. */
  private int fma(Value[] in, int signs, int at) {
    int remote = -1;
    for (int k = 0; k < in.length; k++) {
      remote = staysInMemory(in[k], at) && (remote < 0 || !in[k].diesAt(at)) ? k : remote;
    }
    int replaced = remote == 2 ? 0 : 2;
    for (int k = 0; k < in.length; k++) {
      replaced = k != remote && cost(in[k], at) < cost(in[replaced], at) ? k : replaced;
    }
    remote = remote < 0 ? (replaced + 1) % 3 : remote;
    if (!staysInMemory(in[remote], at)) {
      registers.load(in[remote]);
    }
    int other = registers.load(in[3 - remote - replaced]);
    int target =
        in[replaced].diesAt(at) ? registers.load(in[replaced]) : registers.copy(in[replaced]);
    Packed form = replaced == 2 ? Packed.FMA_231 : remote == 2 ? Packed.FMA_213 : Packed.FMA_132;
    code.packed(form, signs, target, other, registers.place(in[remote]));
    return target;
  }

  /** Overwriting is free for a value that dies; one that must be loaded anyway comes next. */
  private static int cost(Value value, int at) {
    return value.diesAt(at) ? 0 : value.register == Value.NOWHERE ? 1 : 2;
  }
}
