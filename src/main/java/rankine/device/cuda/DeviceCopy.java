package rankine.device.cuda;

import jcuda.driver.JCudaDriver;
import rankine.device.DoubleArray;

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
