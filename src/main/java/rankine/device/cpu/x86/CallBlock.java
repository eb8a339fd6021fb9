package rankine.device.cpu.x86;

import static rankine.device.cpu.x86.Assembler.LINE;
import static rankine.device.cpu.x86.Assembler.RAX;
import static rankine.device.cpu.x86.Assembler.RBP;
import static rankine.device.cpu.x86.Assembler.RCX;
import static rankine.device.cpu.x86.Assembler.RSI;

import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.x86.Assembler.General;

/**
 * What routines share while a script runs: a block on the stack, at which RBP points, and RSI,
 * which points at the script's current word. Every other register is a routine's own.
 */
final class CallBlock {
  static final Place.Register CURSOR = new Place.Register(RSI);

  static final Place.Memory SCRIPT = pointer(0);
  static final Place.Memory ORIGINS = pointer(1);
  static final Place.Memory TABLE = pointer(2);
  static final Place.Memory ROUTINES = pointer(3);
  static final Place.Memory RETURN = pointer(4);
  static final Place.Memory CALLER_STACK = pointer(5);

  private static final int SAVED = 6;
  private static final int COUNTERS = SAVED + 6;
  private static final int ARRAYS = COUNTERS + 4;
  private static final int WALKS = ARRAYS + Frame.SLOTS;
  private static final int SPILLS_START = 2048;

  /** Well within the 80 KiB of stack that the JVM keeps free for native code. */
  static final int BYTES = 32 * 1024;

  private CallBlock() {}

  private static Place.Memory pointer(int number) {
    return new Place.Memory(RBP, number * Long.BYTES);
  }

  static Place.Memory saved(int number) {
    return pointer(SAVED + number);
  }

  static Place.Memory counter(int level) {
    return pointer(COUNTERS + within(level, ARRAYS - COUNTERS));
  }

  static Place.Memory array(int slot) {
    return pointer(ARRAYS + slot);
  }

  /** For a walk that has no register. */
  static Place.Memory walk(int number) {
    return pointer(within(WALKS + number, SPILLS_START / Long.BYTES));
  }

  static Place.Memory spill(int number) {
    return new Place.Memory(RBP, within(SPILLS_START + number * LINE, BYTES));
  }

  static int spillNumber(Place.Memory spill) {
    return (spill.offset() - SPILLS_START) / LINE;
  }

  private static int within(int place, int limit) {
    if (place >= limit) {
      throw new IllegalArgumentException("a loop is too large for its block of the stack");
    }
    return place;
  }

  /** One of the frame's origins, once RCX holds {@link #ORIGINS}. */
  static Place.Memory origin(int number) {
    return new Place.Memory(RCX, number * Integer.BYTES);
  }

  /** The script's word that many after the current one. */
  static Place.Memory word(int number) {
    return new Place.Memory(RSI, number * Integer.BYTES);
  }

  /** Passes that many words, and jumps to the routine that the next one names. */
  static void next(Assembler code, int words) {
    code.add(CURSOR, words * Integer.BYTES);
    code.general(General.LOAD_INT, RAX, word(0));
    code.general(General.LOAD, RCX, ROUTINES);
    code.jump(new Place.Memory(RCX, RAX, 0));
  }
}
