package rankine.device.gpu.kernels;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.WallKernels;

/** Launches the wall kernels of vectors.cu. */
public final class CudaWallKernels implements WallKernels {
  private final CudaDevice device;
  private final Kernel project;
  private final Kernel pool;
  private final int count;
  private final long rows;
  private final Projectors projectors;

  public CudaWallKernels(CudaDevice device, Projectors projectors) {
    this.device = device;
    project = device.vectorKernel("project");
    pool = device.vectorKernel("pool");
    count = projectors.rows().length;
    rows = device.memory().ints(projectors.rows());
    this.projectors = projectors;
  }

  @Override
  public Projectors projectors() {
    return projectors;
  }

  @Override
  public void project(DeviceVector vector) {
    project
        .put(vector)
        .put(projectors.entries())
        .put(rows)
        .put(vector.components())
        .put(vector.stride())
        .put(count)
        .launch(device.vectorBlocks(count));
  }

  @Override
  public void pool(DoubleArray scalars, int first, int length) {
    pool.put(CudaArray.address(scalars, first)).put(length).launch(1);
  }
}
