package rankine.device.gpu.cuda;

import java.lang.foreign.MemorySegment;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import rankine.device.Mailbox;

/** Pinned host memory that kernels reach directly, or device memory for a CUDA-aware MPI. */
public record CudaMailbox(CudaArray array, CUstream stream, CUevent sealed) implements Mailbox {
  @Override
  public MemorySegment memory() {
    return CudaMemory.view(array.address(), Double.BYTES * array.length());
  }

  @Override
  public void seal() {
    Driver.check(JCudaDriver.cuEventRecord(sealed, stream));
  }

  @Override
  public void awaitSealed() {
    Driver.check(JCudaDriver.cuEventSynchronize(sealed));
  }

  @Override
  public void open() {
    // A kernel launched after the message has arrived sees it.
  }
}
