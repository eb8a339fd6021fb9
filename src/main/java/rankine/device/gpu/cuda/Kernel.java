package rankine.device.gpu.cuda;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/**
 * A loaded kernel. Its one argument is a struct of 8-byte members, put in order before a launch.
 */
public final class Kernel {
  private final CUfunction function = new CUfunction();
  private final CUstream stream;
  private final int threads;
  private final int sharedBytes;
  private final ByteBuffer arguments =
      ByteBuffer.allocateDirect(512).order(ByteOrder.nativeOrder());
  private final Pointer parameters = Pointer.to(Pointer.to(arguments));

  public Kernel(CUmodule module, String name, CUstream stream, int threads, int sharedBytes) {
    this.stream = stream;
    this.threads = threads;
    this.sharedBytes = sharedBytes;
    Driver.check(JCudaDriver.cuModuleGetFunction(function, module, name));
    Driver.check(
        JCudaDriver.cuFuncSetAttribute(
            function,
            CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            sharedBytes));
  }

  public Kernel put(long value) {
    arguments.putLong(value);
    return this;
  }

  public Kernel put(boolean value) {
    return put(value ? 1 : 0);
  }

  public Kernel putReal(double value) {
    return put(Double.doubleToRawLongBits(value));
  }

  public Kernel put(@Nullable DoubleArray array) {
    return put(array == null ? 0 : CudaArray.address(array, 0));
  }

  public Kernel put(@Nullable DeviceVector vector) {
    return put(vector == null ? null : vector.data());
  }

  /** How many blocks a multiprocessor can run at once. */
  public int residentBlocks() {
    int[] blocks = {0};
    Driver.check(
        JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
            blocks, function, threads, sharedBytes));
    return blocks[0];
  }

  /**
   * Launches blocks that all run at once, so that they may wait for each other.
   *
   * @return false if the driver refuses, as where MPS limits a process to part of the GPU
   */
  public boolean launchTogether(int blocks) {
    arguments.clear();
    int status =
        JCudaDriver.cuLaunchCooperativeKernel(
            function, blocks, 1, 1, threads, 1, 1, sharedBytes, stream, parameters);
    if (status == CUresult.CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE
        || status == CUresult.CUDA_ERROR_NOT_SUPPORTED) {
      return false;
    }
    Driver.check(status);
    return true;
  }

  public void launch(int blocks) {
    arguments.clear();
    if (blocks > 0) {
      Driver.check(
          JCudaDriver.cuLaunchKernel(
              function, blocks, 1, 1, threads, 1, 1, sharedBytes, stream, parameters, null));
    }
  }
}
