package rankine.device.gpu.kernels;

import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.DeviceVector;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.SparseKernels;
import rankine.device.kernel.Tally;

/** Assembled matrices on a GPU. */
public final class CudaSparseKernels implements SparseKernels {
  private final CudaDevice device;
  private final Kernel dot;

  public CudaSparseKernels(CudaDevice device) {
    this.device = device;
    dot = device.vectorKernel("dot");
  }

  @Override
  public CsrBlock block(CsrPattern pattern) {
    return new CudaCsrBlock(device, pattern);
  }

  @Override
  public Fixed fixed(CsrPattern pattern, double[] values, int components) {
    CsrBlock block = block(pattern);
    block.values().write(0, values, values.length);
    return new Fixed(
        (x, y) -> {
          for (int c = 0; c < x.components(); c++) {
            block.product().apply(x.data(), (long) c * x.stride(), y.data(), (long) c * y.stride());
          }
        },
        block::close);
  }

  @Override
  public void addProducts(DeviceVector x, DeviceVector y, Tally tally) {
    for (int c = 0; c < x.components(); c++) {
      long at = (long) c * x.stride();
      dot.put(CudaArray.address(x.data(), at))
          .put(CudaArray.address(y.data(), at))
          .put(1)
          .put(x.stride())
          .put(x.owned())
          .put(CudaArray.address(tally.scalars(), (long) tally.sums() + c));
      dot.launch(device.vectorBlocks(x.owned()));
    }
  }
}
