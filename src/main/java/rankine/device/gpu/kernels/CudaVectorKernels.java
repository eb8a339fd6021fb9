package rankine.device.gpu.kernels;

import rankine.device.DeviceVector;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.DeviceScalar;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.VectorKernels;

/** Launches the whole-vector kernels of vectors.cu. */
public final class CudaVectorKernels implements VectorKernels {
  private final CudaDevice device;
  private final Kernel combine;
  private final Kernel dot;
  private final Kernel weightedProducts;
  private final DeviceScalar total;
  private final CudaArray totals;

  public CudaVectorKernels(CudaDevice device) {
    this.device = device;
    combine = device.vectorKernel("combine");
    dot = device.vectorKernel("dot");
    weightedProducts = device.vectorKernel("weightedProducts");
    total = new DeviceScalar(device.memory());
    totals = device.memory().doubles((long) CgWorkspace.MAX_COMPONENTS * MAX_TERMS);
  }

  private static long address(DeviceVector vector, int component) {
    return CudaArray.address(vector.data(), (long) component * vector.stride());
  }

  private static void putTerms(Kernel kernel, int count, DeviceVector[] terms, int component) {
    for (int i = 0; i < MAX_TERMS; i++) {
      kernel.put(i < count ? address(terms[i], component) : 0);
    }
  }

  /** A launch for each row of weights, so a single row takes all components at once. */
  @Override
  public void combine(DeviceVector result, int count, double[][] weights, DeviceVector[] terms) {
    long pairs = result.data().length() / weights.length / 2;
    for (int c = 0; c < weights.length; c++) {
      combine.put(address(result, c)).put(pairs).put(count);
      putTerms(combine, count, terms, c);
      for (int i = 0; i < count; i++) {
        combine.putReal(weights[c][i]);
      }
      combine.launch(device.vectorBlocks(pairs));
    }
  }

  @Override
  public void zero(DeviceVector vector) {
    ((CudaArray) vector.data()).clear();
  }

  @Override
  public double dot(DeviceVector left, DeviceVector right) {
    dot.put(left)
        .put(right)
        .put(left.components())
        .put(left.stride())
        .put(left.owned())
        .put(total.array());
    dot.launch(device.vectorBlocks(left.owned()));
    return total.take();
  }

  @Override
  public void products(
      DeviceVector vector,
      DeviceVector weights,
      int count,
      DeviceVector[] others,
      double[] products) {
    int pairs = vector.stride() / 2;
    totals.clear();
    for (int c = 0; c < vector.components(); c++) {
      weightedProducts.put(address(vector, c)).put(weights).put(pairs).put(count);
      weightedProducts.put(CudaArray.address(totals, (long) c * count));
      putTerms(weightedProducts, count, others, c);
      weightedProducts.launch(device.vectorBlocks(pairs));
    }
    totals.read(0, products, vector.components() * count);
  }
}
