package rankine.device.gpu.kernels;

import java.util.function.BooleanSupplier;
import rankine.device.dense.Allocation;
import rankine.device.dense.Block;
import rankine.device.dense.DenseKernels;
import rankine.device.dense.Product;
import rankine.device.gpu.cuda.Cublas;
import rankine.device.gpu.cuda.CudaBuffers;

/** Products whose operands lie in the GPU's memory. The host only queues them. */
public final class ResidentKernels implements DenseKernels {
  private final CudaBuffers buffers;
  private final Cublas cublas;

  public ResidentKernels(CudaBuffers buffers) {
    this.buffers = buffers;
    cublas = new Cublas(buffers.device());
  }

  @Override
  public String describe() {
    return cublas.describe() + ", operands on the device";
  }

  @Override
  public Allocation allocate(long bytes) {
    return buffers.onDevice(bytes);
  }

  @Override
  public void multiply(Product product, BooleanSupplier messages) {
    cublas.multiply(product);
  }

  @Override
  public void combine(double alpha, Block x, double beta, Block y) {
    if (!y.isEmpty()) {
      cublas.combine(alpha, x, beta, y);
    }
  }

  @Override
  public void synchronize() {
    buffers.synchronize();
  }

  @Override
  public void release() {
    // Nothing is kept between calls.
  }

  @Override
  public void close() {
    cublas.close();
  }
}
