package rankine.device.cpu.x86;

/** An instruction's operand. */
sealed interface Place {
  /** A general or a vector register, as the instruction implies. */
  record Register(int number) implements Place {}

  /** The address base + 8 × index + offset. */
  record Memory(int base, int index, int offset) implements Place {
    static final int NO_INDEX = -1;

    Memory(int base, int offset) {
      this(base, NO_INDEX, offset);
    }
  }

  /** A double in every lane, which is kept after the code. */
  record Constant(long bits) implements Place {}
}
