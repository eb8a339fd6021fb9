package rankine.linalg;

import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.kernel.SparseKernels;

/** A sparse matrix in the host's memory. */
public record Csr(CsrPattern pattern, double[] values) {

  /** A copy in a device's memory. */
  public CsrBlock upload(SparseKernels kernels) {
    CsrBlock block = kernels.block(pattern);
    block.values().write(0, values, values.length);
    return block;
  }

  /** A ⊗ I: the same matrix for vectors that hold the components of each row side by side. */
  Csr interleaved(int components) {
    int[] starts = new int[pattern.rows() * components + 1];
    int[] indices = new int[Math.multiplyExact(values.length, components)];
    double[] repeated = new double[indices.length];
    for (int row = 0, at = 0; row < starts.length - 1; row++) {
      for (int k = pattern.starts()[row / components];
          k < pattern.starts()[row / components + 1];
          k++) {
        indices[at] = pattern.indices()[k] * components + row % components;
        repeated[at++] = values[k];
      }
      starts[row + 1] = at;
    }
    return new Csr(new CsrPattern(pattern.columns() * components, starts, indices), repeated);
  }
}
