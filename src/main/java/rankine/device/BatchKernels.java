package rankine.device;

/** Many products of small matrices. The operands have been checked, and C is not transposed. */
public interface BatchKernels {
  /** C ← α A B + β C for each member of the batch; with β = 0, C is not read. */
  void multiply(
      BatchShape shape,
      double alpha,
      StridedMatrices a,
      StridedMatrices b,
      double beta,
      StridedMatrices c);
}
