package rankine.device.cpu.bytecode;

import rankine.device.cpu.loop.Frame;

/** The parent of every generated class. */
public abstract class LoopCode {
  /** Runs the loop; walk i starts {@code words[at + i]} doubles after its slot's origin. */
  public abstract void run(Frame frame, int[] words, int at);

  static double ifLess(double left, double right, double then, double otherwise) {
    return left < right ? then : otherwise;
  }
}
