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

/** The way into a script under the System V calling convention, and its words of control. */
final class ControlRoutines {
  /** The registers that a callee must keep. */
  private static final int[] KEPT = {RBP, RBX, 12, 13, 14, 15};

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
      case Script.SEEK -> {
        code.general(General.LOAD, RCX, CallBlock.ORIGINS);
        code.general(General.LOAD_INT, RAX, CallBlock.word(1));
        code.multiply(RAX, new Place.Register(RAX), Integer.BYTES);
        code.general(General.ADD, RCX, new Place.Register(RAX));
        code.general(General.LOAD_INT, RAX, CallBlock.word(2));
        code.general(General.STORE_INT, RAX, new Place.Memory(RCX, 0));
        CallBlock.next(code, 3);
      }
      case Script.RANGE -> {
        code.general(General.LOAD, RCX, CallBlock.ORIGINS);
        code.general(General.LOAD, RAX, CallBlock.word(1));
        code.general(General.STORE, RAX, new Place.Memory(RCX, Frame.FROM * Integer.BYTES));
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
      default -> throw new IllegalArgumentException("no word of control: " + word);
    }
    return code.finish();
  }

  private static void prefetch(Assembler code, boolean toWrite) {
    code.general(General.LOAD_INT, RAX, CallBlock.word(1));
    code.general(General.LOAD, RDX, new Place.Memory(RBP, RAX, CallBlock.array(0).offset()));
    code.multiply(RAX, new Place.Register(RAX), Integer.BYTES);
    code.general(General.ADD, RAX, CallBlock.ORIGINS);
    code.general(General.LOAD_INT, RAX, new Place.Memory(RAX, 0));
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
