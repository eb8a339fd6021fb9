package rankine.device.cpu.x86;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;

/**
 * Encodes the few x86-64 instructions that loops need, after volume 2 of Intel's manual. The code
 * can run at any address on a cache line. Vectors of 8 doubles take the EVEX prefix, others VEX.
 */
final class Assembler {
  static final int RAX = 0;
  static final int RCX = 1;
  static final int RDX = 2;
  static final int RBX = 3;
  static final int RSP = 4;
  static final int RBP = 5;
  static final int RSI = 6;
  static final int RDI = 7;

  static final int MASK_REGISTER = 1;

  static final int LINE = 64;

  private final int lanes;
  private byte[] bytes = new byte[1024];
  private int size;
  private final LongArrayList constants = new LongArrayList();

  /** For each use of a constant: where its offset goes, where the instruction ends, and which. */
  private final IntArrayList uses = new IntArrayList();

  /** An integer instruction on a register and a place, by whether it takes 64 bits. */
  enum General {
    LOAD(true, 0x8B),
    STORE(true, 0x89),
    LOAD_INT(false, 0x8B),
    STORE_INT(false, 0x89),
    WIDEN_INT(true, 0x63),
    ADDRESS(true, 0x8D),
    ADD(true, 0x03),
    ADD_INT(false, 0x03),
    SUBTRACT_INT(false, 0x2B),
    OR(true, 0x0B),
    XOR(true, 0x33);

    private final boolean wide;
    private final int opcode;

    General(boolean wide, int opcode) {
      this.wide = wide;
      this.opcode = opcode;
    }
  }

  /** An instruction on packed doubles, by its opcode map. The FMAs are named by operand order. */
  enum Packed {
    LOAD(1, 0x10),
    STORE(1, 0x11),
    SQRT(1, 0x51),
    AND(1, 0x54),
    XOR(1, 0x57),
    ADD(1, 0x58),
    MULTIPLY(1, 0x59),
    SUBTRACT(1, 0x5C),
    MIN(1, 0x5D),
    DIVIDE(1, 0x5E),
    MAX(1, 0x5F),
    COMPARE(1, 0xC2),
    BROADCAST(2, 0x19),
    WIDEN_BYTES(2, 0x22),
    LESS_THAN_ZERO(2, 0x39),
    SHIFT_RIGHT(2, 0x45),
    SHIFT_LEFT(2, 0x47),
    BLEND_BY_MASK(2, 0x65),
    PERMUTE(2, 0x7F),
    FMA_132(2, 0x98),
    FMA_213(2, 0xA8),
    FMA_231(2, 0xB8),
    BLEND_BY_VECTOR(3, 0x4B);

    private final int map;
    private final int opcode;

    Packed(int map, int opcode) {
      this.map = map;
      this.opcode = opcode;
    }
  }

  Assembler(int lanes) {
    this.lanes = lanes;
  }

  /** Whether there are mask registers, and 32 vector registers in place of 16. */
  boolean isEvex() {
    return lanes == 8;
  }

  int lanes() {
    return lanes;
  }

  int position() {
    return size;
  }

  void emit(int value) {
    if (size == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * size);
    }
    bytes[size++] = (byte) value;
  }

  private void emitInt(int value) {
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      emit(value >> shift);
    }
  }

  private void patch(int at, int value) {
    int end = size;
    size = at;
    emitInt(value);
    size = end;
  }

  void general(General instruction, int register, Place place) {
    legacy(instruction.wide, instruction.opcode, register, place);
  }

  private void legacy(boolean wide, int opcode, int register, Place place) {
    int rex = (wide ? 8 : 0) | (register >> 3 << 2) | extension(place);
    if (rex != 0) {
      emit(0x40 | rex);
    }
    if (opcode > 0xFF) {
      emit(opcode >> 8);
    }
    emit(opcode);
    operands(register, place, 1, 0);
  }

  void add(Place place, int value) {
    if (value != 0) {
      arithmetic(0, place, value);
    }
  }

  void and(Place place, int value) {
    arithmetic(4, place, value);
  }

  private void arithmetic(int operation, Place place, int value) {
    legacy(true, value == (byte) value ? 0x83 : 0x81, operation, place);
    if (value == (byte) value) {
      emit(value);
    } else {
      emitInt(value);
    }
  }

  void set(Place place, int value) {
    legacy(true, 0xC7, 0, place);
    emitInt(value);
  }

  void multiply(int register, Place place, int factor) {
    legacy(true, 0x69, register, place);
    emitInt(factor);
  }

  /** Asks for a line in the second-level cache. No address can fault. */
  void prefetch(Place place) {
    legacy(false, 0x0F18, 2, place);
  }

  /**
   * Asks for a line that no other core may keep. Processors without this instruction pass over it.
   */
  void prefetchToWrite(Place place) {
    legacy(false, 0x0F0D, 1, place);
  }

  void jump(Place target) {
    legacy(false, 0xFF, 4, target);
  }

  /** Counts down, and goes back to {@code top} until zero. */
  void repeat(Place counter, int top) {
    legacy(true, 0xFF, 1, counter);
    emit(0x0F);
    emit(0x85);
    emitInt(top - size - Integer.BYTES);
  }

  /** Jumps to where {@link #land} is called, unless the last difference was positive. */
  int skipUnlessPositive() {
    return skip(0x8E);
  }

  /** Likewise, if the last result was zero. */
  int skipIfZero() {
    return skip(0x84);
  }

  private int skip(int condition) {
    emit(0x0F);
    emit(condition);
    emitInt(0);
    return size;
  }

  /** Leaves the core to its other hardware thread for some tens of nanoseconds. */
  void pause() {
    emit(0xF3);
    emit(0x90);
  }

  /** Puts the halves of the processor's count of ticks into EAX and EDX. */
  void readClock() {
    emit(0x0F);
    emit(0x31);
  }

  void land(int skip) {
    patch(skip - Integer.BYTES, size - skip);
  }

  /** Clears the vector registers' upper halves, as the calling convention asks, and returns. */
  void leave() {
    for (int value : new int[] {0xC5, 0xF8, 0x77, 0xC3}) {
      emit(value);
    }
  }

  void load(int target, Place source) {
    boolean spreads = isEvex() && source instanceof Place.Constant;
    packed(spreads ? Packed.BROADCAST : Packed.LOAD, target, 0, source);
  }

  /** target = first ∘ second, or as the instruction has it; an unused {@code first} is 0. */
  void packed(Packed instruction, int target, int first, Place second) {
    packed(instruction, 0, target, first, second);
  }

  /** An FMA's opcode grows by twice its {@link Instruction#signs}. */
  void packed(Packed instruction, int signs, int target, int first, Place second) {
    if (isEvex()) {
      evex(instruction, target, first, second);
    } else {
      vex(instruction, target, first, second);
    }
    emit(instruction.opcode + 2 * signs);
    int unit = !isEvex() ? 1 : instruction == Packed.WIDEN_BYTES ? Long.BYTES : LINE;
    operands(target, second, unit, trailing(instruction));
  }

  private void vex(Packed instruction, int target, int first, Place second) {
    boolean moves = instruction == Packed.LOAD || instruction == Packed.STORE;
    int prefix = lanes == 1 && moves && !(second instanceof Place.Register) ? 3 : 1;
    int extensions = (target >> 3 << 2) | extension(second);
    int last = ((~first & 15) << 3) | (lanes == 4 ? 4 : 0) | prefix;
    if (instruction.map == 1 && (extensions & 3) == 0) {
      emit(0xC5);
      emit(((~extensions & 4) << 5) | last);
    } else {
      emit(0xC4);
      emit(((~extensions & 7) << 5) | instruction.map);
      emit((instruction.map == 2 ? 0x80 : 0) | last);
    }
  }

  private void evex(Packed instruction, int target, int first, Place second) {
    int extensions = (target & 8) | (extension(second) << 1) | (target >> 4);
    boolean spreads = second instanceof Place.Constant && instruction != Packed.BROADCAST;
    // Both go by the first mask register, and the permutation clears the lanes outside it.
    int mask = instruction == Packed.BLEND_BY_MASK ? 1 : instruction == Packed.PERMUTE ? 0x81 : 0;
    emit(0x62);
    emit(((~extensions & 15) << 4) | instruction.map);
    emit((instruction == Packed.LESS_THAN_ZERO ? 0x86 : 0x85) | ((~first & 15) << 3));
    emit(0x40 | (spreads ? 0x10 : 0) | (first < 16 ? 8 : 0) | mask);
  }

  /** The bytes that the caller emits after the operands. */
  private static int trailing(Packed instruction) {
    return instruction == Packed.COMPARE || instruction == Packed.BLEND_BY_VECTOR ? 1 : 0;
  }

  /** The prefix's bits X and B. */
  private static int extension(Place place) {
    if (place instanceof Place.Memory memory) {
      return (memory.index() >= 8 ? 2 : 0) | (memory.base() >> 3);
    }
    return place instanceof Place.Register register ? register.number() >> 3 : 0;
  }

  /** ModRM, SIB and the offset, whose short form counts in units of {@code unit} bytes. */
  private void operands(int register, Place place, int unit, int trailing) {
    int field = (register & 7) << 3;
    if (place instanceof Place.Register other) {
      emit(0xC0 | field | (other.number() & 7));
    } else if (place instanceof Place.Memory memory) {
      int units = memory.offset() / unit;
      boolean brief = memory.offset() % unit == 0 && units == (byte) units;
      boolean indexed = memory.index() != Place.Memory.NO_INDEX;
      boolean extended = indexed || (memory.base() & 7) == RSP;
      emit((brief ? 0x40 : 0x80) | field | (extended ? RSP : memory.base() & 7));
      if (extended) {
        emit((indexed ? 0xC0 | ((memory.index() & 7) << 3) : RSP << 3) | (memory.base() & 7));
      }
      if (brief) {
        emit(units);
      } else {
        emitInt(memory.offset());
      }
    } else if (place instanceof Place.Constant constant) {
      if (!constants.contains(constant.bits())) {
        constants.add(constant.bits());
      }
      emit(field | RBP);
      uses.add(size, size + Integer.BYTES + trailing, constants.indexOf(constant.bits()));
      emitInt(0);
    }
  }

  private void padWithTraps() {
    while (size % LINE != 0) {
      emit(0xCC);
    }
  }

  /** The instructions and then their constants, each a whole number of cache lines. */
  byte[] finish() {
    padWithTraps();
    int copies = isEvex() ? 1 : Math.max(2, lanes);
    for (int k = 0; k < uses.size(); k += 3) {
      patch(uses.get(k), size + uses.get(k + 2) * copies * Double.BYTES - uses.get(k + 1));
    }
    for (int k = 0; k < constants.size() * copies; k++) {
      emitInt((int) constants.get(k / copies));
      emitInt((int) (constants.get(k / copies) >> Integer.SIZE));
    }
    padWithTraps();
    return Arrays.copyOf(bytes, size);
  }
}
