package rankine.device.gpu.cuda;

import java.lang.foreign.MemorySegment;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import rankine.device.dense.Allocation;
import rankine.device.dense.HostMemory;
import rankine.device.dense.MemoryLedger;
import rankine.device.gpu.CudaDevice;

/** Counted memory on a GPU and pinned memory on its host, and copies between them. */
public record CudaBuffers(CudaDevice device, MemoryLedger host, MemoryLedger card) {

  static CUdeviceptr pointer(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  /** Zeros. Java code must not touch them. */
  public Allocation onDevice(long bytes) {
    CUdeviceptr pointer = new CUdeviceptr();
    return card.allocate(
        bytes,
        _ -> {
          CudaMemory.check(JCudaDriver.cuMemAlloc(pointer, bytes), true, bytes);
          device.memory().clear(pointer, bytes);
          return Driver.address(pointer);
        },
        _ -> {
          JCudaDriver.cuCtxSynchronize();
          JCudaDriver.cuMemFree(pointer);
        });
  }

  public Allocation onHost(long bytes) {
    return HostMemory.allocate(host, bytes);
  }

  public Allocation pinned(long bytes) {
    Pointer pointer = new Pointer();
    return host.allocate(
        bytes,
        _ -> {
          CudaMemory.check(JCudaDriver.cuMemHostAlloc(pointer, bytes, 0), false, bytes);
          return Driver.address(pointer);
        },
        _ -> {
          JCudaDriver.cuCtxSynchronize();
          JCudaDriver.cuMemFreeHost(pointer);
        });
  }

  /** Queues a copy, either way, among the device's kernels. */
  public void copy(MemorySegment from, MemorySegment to) {
    copy(from, to, device.stream());
  }

  public static void copy(MemorySegment from, MemorySegment to, CUstream stream) {
    Driver.check(
        JCudaDriver.cuMemcpyAsync(
            pointer(to.address()), pointer(from.address()), from.byteSize(), stream));
  }

  public void synchronize() {
    device.synchronize();
  }
}
