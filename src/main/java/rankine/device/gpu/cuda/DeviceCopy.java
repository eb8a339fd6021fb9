package rankine.device.gpu.cuda;

import jcuda.driver.JCudaDriver;
import rankine.device.DoubleArray;
import rankine.device.gpu.CudaDevice;

/** A copy within a GPU's memory, queued like a kernel. */
public record DeviceCopy(CudaDevice device, DoubleArray from, DoubleArray to) implements Runnable {
  @Override
  public void run() {
    Driver.check(
        JCudaDriver.cuMemcpyDtoDAsync(
            ((CudaArray) to).pointer(),
            ((CudaArray) from).pointer(),
            Double.BYTES * from.length(),
            device.stream()));
  }
}
