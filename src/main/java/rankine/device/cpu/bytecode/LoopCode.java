package rankine.device.cpu.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;

/** The parent of every generated loop. */
public abstract class LoopCode {
  /** The JVM options give a class whose name begins so to the optimising compiler at once. */
  static final String HOT = "HotLoop";

  static final ClassDesc FRAME = ClassDesc.of(Frame.class.getName());

  static final MethodTypeDesc RUN =
      MethodTypeDesc.of(
          ConstantDescs.CD_void, FRAME, ConstantDescs.CD_int.arrayType(), ConstantDescs.CD_int);

  /** Whether the JVM has those options. */
  static final boolean EAGER = Boolean.getBoolean("rankine.hotLoops");

  /**
   * Runs the loop. From {@code at} on, the words say how many doubles after its slot's origin each
   * walk starts, and then which of the frame's slots stands for each of {@link Loop#slots}.
   */
  public abstract void run(Frame frame, int[] words, int at);

  /**
   * Begins a {@link #HOT} method so that it is compiled once, and not up to four times. HotSpot's
   * C1 declines a handler that code also falls into, and neither compiler enters a running loop
   * that has a value on its stack.
   */
  static void shunFirstCompiler(CodeBuilder code) {
    if (EAGER) {
      Label start = code.newBoundLabel();
      Label handler = code.aconst_null().newBoundLabel();
      code.exceptionCatchAll(start, handler, handler);
    }
  }

  static double ifLess(double left, double right, double then, double otherwise) {
    return left < right ? then : otherwise;
  }
}
