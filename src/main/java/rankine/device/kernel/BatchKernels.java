package rankine.device.kernel;

/** Many products of small matrices. */
public interface BatchKernels {
  /** The operands have been checked, and C is not transposed. */
  void multiply(BatchProduct product);
}
