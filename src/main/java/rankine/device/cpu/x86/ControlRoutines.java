package rankine.device.cpu.x86;

import static rankine.device.cpu.x86.Assembler.RAX;
import static rankine.device.cpu.x86.Assembler.RBP;
import static rankine.device.cpu.x86.Assembler.RBX;
import static rankine.device.cpu.x86.Assembler.RCX;
import static rankine.device.cpu.x86.Assembler.RDI;
import static rankine.device.cpu.x86.Assembler.RDX;
import static rankine.device.cpu.x86.Assembler.RSI;
import static rankine.device.cpu.x86.Assembler.RSP;

import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.x86.Assembler.General;
import rankine.support.threads.ThreadBarrier;

/** The way into a script under the System V calling convention, and its words of control. */
final class ControlRoutines {
  /** The registers that a callee must keep. */
  private static final int[] KEPT = {RBP, RBX, 12, 13, 14, 15};

  /** A wait holds up the collector, so Java takes over after so many looks of about 0.1 µs. */
  private static final int MOST_LOOKS = 512;

  private ControlRoutines() {}

  /**
   * Takes the script, the byte to start at, the origins, the table, the routines, 0, the arrays.
   */
  static byte[] entry() {
    Assembler code = new Assembler(1);
    Place stack = new Place.Register(RSP);
    code.general(General.LOAD, RAX, stack);
    code.add(stack, -CallBlock.BYTES);
    code.and(stack, -Assembler.LINE);
    for (int i = 0; i < KEPT.length; i++) {
      code.general(General.STORE, KEPT[i], new Place.Memory(RSP, CallBlock.saved(i).offset()));
    }
    code.general(General.LOAD, RBP, stack);
    code.general(General.STORE, RAX, CallBlock.CALLER_STACK);
    code.general(General.STORE, RDI, CallBlock.SCRIPT);
    code.general(General.ADD, RSI, new Place.Register(RDI));
    code.general(General.STORE, RDX, CallBlock.ORIGINS);
    code.general(General.STORE, RCX, CallBlock.TABLE);
    code.general(General.STORE, 8, CallBlock.ROUTINES);
    // The sixth argument only fills the last register, so that all arrays come on the stack.
    for (int slot = 0; slot < Frame.SLOTS; slot++) {
      code.general(
          General.LOAD_INT, RCX, new Place.Memory(RDX, (Frame.ARGUMENTS + slot) * Integer.BYTES));
      code.general(General.LOAD, RCX, new Place.Memory(RAX, RCX, Long.BYTES));
      code.general(General.STORE, RCX, CallBlock.array(slot));
    }
    CallBlock.next(code, 0);
    return code.finish();
  }

  static byte[] of(int word) {
    Assembler code = new Assembler(1);
    switch (word) {
      case Script.STOP -> stop(code);
      case Script.SEEK, Script.ADVANCE -> {
        code.general(General.LOAD, RCX, CallBlock.ORIGINS);
        code.general(General.LOAD_INT, RAX, CallBlock.word(1));
        code.multiply(RAX, new Place.Register(RAX), Integer.BYTES);
        code.general(General.ADD, RCX, new Place.Register(RAX));
        code.general(General.LOAD_INT, RAX, CallBlock.word(2));
        if (word == Script.ADVANCE) {
          code.general(General.ADD_INT, RAX, new Place.Memory(RCX, 0));
        }
        code.general(General.STORE_INT, RAX, new Place.Memory(RCX, 0));
        CallBlock.next(code, 3);
      }
      case Script.RANGE -> {
        code.general(General.LOAD, RCX, CallBlock.ORIGINS);
        code.general(General.LOAD, RAX, CallBlock.word(1));
        code.general(General.STORE, RAX, CallBlock.origin(Frame.FROM));
        CallBlock.next(code, 3);
      }
      case Script.CALL -> {
        code.general(General.STORE, RSI, CallBlock.RETURN);
        code.general(General.LOAD_INT, RSI, CallBlock.word(1));
        code.multiply(RSI, CallBlock.CURSOR, Integer.BYTES);
        code.general(General.ADD, RSI, CallBlock.SCRIPT);
        CallBlock.next(code, 0);
      }
      case Script.RETURN -> {
        code.general(General.LOAD, RSI, CallBlock.RETURN);
        CallBlock.next(code, 2);
      }
      case Script.FETCH, Script.CLAIM -> prefetch(code, word == Script.CLAIM);
      case Script.LISTED -> listed(code);
      case Script.AWAIT -> await(code);
      default -> throw new IllegalArgumentException("no word of control: " + word);
    }
    return code.finish();
  }

  private static void listed(Assembler code) {
    code.general(General.LOAD, RCX, CallBlock.ORIGINS);
    code.general(General.LOAD_INT, RDX, CallBlock.origin(Frame.CURSOR));
    code.general(General.ADD_INT, RDX, CallBlock.word(1));
    code.multiply(RDX, new Place.Register(RDX), Integer.BYTES);
    code.general(General.ADD, RDX, CallBlock.TABLE);
    for (int end = 0; end < 2; end++) {
      code.general(General.LOAD_INT, RAX, new Place.Memory(RDX, end * Integer.BYTES));
      code.general(General.ADD_INT, RAX, CallBlock.word(2));
      code.general(General.STORE_INT, RAX, CallBlock.origin(Frame.FROM + end));
    }
    CallBlock.next(code, 3);
  }

  /** RDX gets the array of the slot that a word names, and RAX that slot's origin. */
  private static void findSlot(Assembler code, int word) {
    code.general(General.LOAD_INT, RAX, CallBlock.word(word));
    code.general(General.LOAD, RDX, new Place.Memory(RBP, RAX, CallBlock.array(0).offset()));
    code.multiply(RAX, new Place.Register(RAX), Integer.BYTES);
    code.general(General.ADD, RAX, CallBlock.ORIGINS);
    code.general(General.LOAD_INT, RAX, new Place.Memory(RAX, 0));
  }

  private static void await(Assembler code) {
    int expected = 8;
    int first = 9;
    int looks = 10;
    int differences = 11;
    int began = 12;
    code.readClock();
    code.general(General.LOAD_INT, began, new Place.Register(RAX));
    findSlot(code, 1);
    code.general(General.ADDRESS, RDX, new Place.Memory(RDX, RAX, 0));
    code.general(General.LOAD_INT, RAX, CallBlock.word(3));
    code.general(General.LOAD, expected, new Place.Memory(RDX, RAX, 0));
    code.general(General.LOAD_INT, RAX, CallBlock.word(2));
    code.general(General.ADDRESS, first, new Place.Memory(RDX, RAX, 0));
    code.set(new Place.Register(looks), MOST_LOOKS);
    int look = code.position();
    code.general(General.LOAD, RDX, new Place.Register(first));
    code.general(General.LOAD_INT, RCX, CallBlock.word(4));
    code.set(new Place.Register(differences), 0);
    int part = code.position();
    code.general(General.LOAD, RAX, new Place.Memory(RDX, 0));
    code.general(General.XOR, RAX, new Place.Register(expected));
    code.general(General.OR, differences, new Place.Register(RAX));
    code.add(new Place.Register(RDX), ThreadBarrier.SLOT * Double.BYTES);
    code.repeat(new Place.Register(RCX), part);
    code.general(General.OR, differences, new Place.Register(differences));
    int met = code.skipIfZero();
    code.pause();
    code.pause();
    code.repeat(new Place.Register(looks), look);
    code.land(met);
    noteTicks(code, began);
    code.general(General.OR, looks, new Place.Register(looks));
    int gaveUp = code.skipIfZero();
    CallBlock.next(code, 5);
    code.land(gaveUp);
    code.general(General.ADDRESS, RAX, CallBlock.word(5));
    code.general(General.SUBTRACT_INT, RAX, CallBlock.SCRIPT);
    code.general(General.STORE_INT, RAX, CallBlock.origin(Frame.RESUME));
    stop(code);
  }

  /** Ends a wait that began at the ticks in that register, and leaves the origins in RCX. */
  private static void noteTicks(Assembler code, int began) {
    code.readClock();
    code.general(General.LOAD, RCX, CallBlock.ORIGINS);
    code.general(General.STORE_INT, RAX, CallBlock.origin(Frame.TICKS));
    code.general(General.STORE_INT, RDX, CallBlock.origin(Frame.TICKS + 1));
    code.general(General.SUBTRACT_INT, RAX, new Place.Register(began));
    code.general(General.LOAD_INT, RDX, CallBlock.origin(Frame.WAITED));
    code.general(General.STORE_INT, RDX, CallBlock.origin(Frame.WAITED + 1));
    code.general(General.STORE_INT, RAX, CallBlock.origin(Frame.WAITED));
  }

  private static void prefetch(Assembler code, boolean toWrite) {
    findSlot(code, 1);
    code.general(General.ADD_INT, RAX, CallBlock.word(2));
    code.general(General.LOAD_INT, RCX, CallBlock.word(3));
    int top = code.position();
    Place line = new Place.Memory(RDX, RAX, 0);
    if (toWrite) {
      code.prefetchToWrite(line);
    } else {
      code.prefetch(line);
    }
    code.add(new Place.Register(RDX), Assembler.LINE);
    code.repeat(new Place.Register(RCX), top);
    CallBlock.next(code, 4);
  }

  private static void stop(Assembler code) {
    code.general(General.LOAD, RAX, CallBlock.CALLER_STACK);
    for (int i = KEPT.length - 1; i >= 0; i--) {
      code.general(General.LOAD, KEPT[i], CallBlock.saved(i));
    }
    code.general(General.LOAD, RSP, new Place.Register(RAX));
    code.leave();
  }
}
