package rankine.linalg;

import java.util.List;
import rankine.device.DeviceVector;
import rankine.device.kernel.VectorKernels;

/** A distributed vector in a device's memory. */
public final class Vector {
  private final Layout layout;
  private final DeviceVector local;
  private final VectorKernels kernels;
  private final double[][] weights = new double[1][VectorKernels.MAX_TERMS];
  private final DeviceVector[] terms = new DeviceVector[VectorKernels.MAX_TERMS];
  private int count;

  Vector(Layout layout, DeviceVector local) {
    this.layout = layout;
    this.local = local;
    kernels = layout.machine().device().vectorKernels();
  }

  public Layout layout() {
    return layout;
  }

  /** This rank's part, for kernels. */
  public DeviceVector local() {
    return local;
  }

  public void zero() {
    kernels.zero(local);
  }

  public void copy(Vector source) {
    combine(source, 0, new double[0], List.of());
  }

  /** this = base + scale × term; the base may be this vector. */
  public void combine(Vector base, double scale, Vector term) {
    count = 0;
    include(1, base);
    include(scale, term);
    kernels.combine(local, count, weights, terms);
  }

  /**
   * this = base + scale × Σ coefficients[i] vectors[i], in one pass; the base may be this vector.
   */
  public void combine(Vector base, double scale, double[] coefficients, List<Vector> vectors) {
    count = 0;
    include(1, base);
    for (int i = 0; i < coefficients.length; i++) {
      if (coefficients[i] != 0) {
        include(scale * coefficients[i], vectors.get(i));
      }
    }
    kernels.combine(local, count, weights, terms);
  }

  private void include(double weight, Vector term) {
    weights[0][count] = weight;
    terms[count++] = term.local;
  }

  /** The inner product over all ranks and components. Collective. */
  public double dot(Vector other) {
    return layout.machine().comm().sum(kernels.dot(local, other.local));
  }

  /** Sets this rank's rows, given by component. */
  public void write(double[][] values) {
    for (int c = 0; c < layout.components(); c++) {
      local.data().write((long) c * local.stride(), values[c], layout.rows());
    }
  }

  /** This rank's rows, by component. */
  public double[][] read() {
    double[][] values = new double[layout.components()][layout.rows()];
    for (int c = 0; c < values.length; c++) {
      local.data().read((long) c * local.stride(), values[c], layout.rows());
    }
    return values;
  }
}
