package rankine.device.gpu.kernels;

import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.CgKernels;
import rankine.device.kernel.CgWorkspace;

/** Launches the conjugate-gradient kernels of vectors.cu. The scalars never leave the GPU. */
public final class CudaCgKernels implements CgKernels {
  private final CudaDevice device;
  private final CgWorkspace work;
  private final Kernel start;
  private final Kernel direction;
  private final Kernel residual;
  private final Kernel finish;

  public CudaCgKernels(CudaDevice device, CgWorkspace work) {
    this.device = device;
    this.work = work;
    start = device.vectorKernel("cgStart");
    direction = device.vectorKernel("cgDirection");
    residual = device.vectorKernel("cgResidual");
    finish = device.vectorKernel("cgFinish");
  }

  private void launch(Kernel kernel, int iteration, @Nullable DeviceVector other) {
    DeviceVector x = work.x();
    kernel
        .put(x)
        .put(work.r())
        .put(work.p())
        .put(work.q())
        .put(work.inverseDiagonal())
        .put(work.scalars());
    kernel
        .put(x.components())
        .put(x.stride() / 2)
        .put(x.owned())
        .put(work.jacobi())
        .putReal(work.tolerance());
    kernel.put(iteration).put(CgWorkspace.norm(iteration)).put(CgWorkspace.norm(iteration + 1));
    kernel.put(device.turnAround()).put(other).launch(device.vectorBlocks(x.stride() / 2));
  }

  @Override
  public void start(DeviceVector b) {
    ((CudaArray) work.scalars()).clear();
    launch(start, 0, b);
  }

  @Override
  public void direction(int iteration) {
    launch(direction, iteration, null);
  }

  @Override
  public void residual(int iteration) {
    launch(residual, iteration, null);
  }

  @Override
  public void finish(int iterations, DeviceVector solution) {
    launch(finish, iterations, solution);
  }
}
