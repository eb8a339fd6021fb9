package rankine.device.gpu.kernels;

import rankine.device.DeviceVector;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.DeviceScalar;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.VectorKernels;

/** Launches the whole-vector kernels of vectors.cu. */
public final class CudaVectorKernels implements VectorKernels {
  private final CudaDevice device;
  private final Kernel combine;
  private final Kernel dot;
  private final DeviceScalar total;

  public CudaVectorKernels(CudaDevice device) {
    this.device = device;
    combine = device.vectorKernel("combine");
    dot = device.vectorKernel("dot");
    total = new DeviceScalar(device.memory());
  }

  @Override
  public void combine(DeviceVector result, int count, double[] weights, DeviceVector[] terms) {
    long pairs = result.data().length() / 2;
    combine.put(result).put(pairs).put(count);
    for (int i = 0; i < MAX_TERMS; i++) {
      combine.put(i < count ? terms[i] : null);
    }
    for (int i = 0; i < count; i++) {
      combine.putReal(weights[i]);
    }
    combine.launch(device.vectorBlocks(pairs));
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
        .put(total.cleared());
    dot.launch(device.vectorBlocks(left.owned()));
    return total.get();
  }
}
