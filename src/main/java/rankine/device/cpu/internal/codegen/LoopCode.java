package rankine.device.cpu.internal.codegen;

/** The parent of every generated class. */
public abstract class LoopCode {
  /** Runs the loop; walk i starts {@code starts[i]} doubles after its slot's origin. */
  public abstract void run(Frame frame, int[] starts);

  static double ifLess(double left, double right, double then, double otherwise) {
    return left < right ? then : otherwise;
  }
}
