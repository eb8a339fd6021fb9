package rankine.device.gpu.cuda;

import java.lang.foreign.MemorySegment;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import rankine.support.AllocationException;

/** A GPU's allocations, and copies to and from it through one pinned buffer, in stream order. */
@SuppressWarnings("restricted")
public final class CudaMemory {
  private static final int STAGING_BYTES = 4 << 20;

  private final CUstream stream;
  private final CudaScopes scopes;
  private final Pointer stagingPointer;
  private final MemorySegment staging;

  public CudaMemory(CUstream stream, CudaScopes scopes) {
    this.scopes = scopes;
    this.stream = stream;
    stagingPointer = allocatePinned(STAGING_BYTES);
    staging = view(Driver.address(stagingPointer), STAGING_BYTES);
  }

  public static MemorySegment view(long address, long bytes) {
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  private CUdeviceptr allocate(long bytes) {
    CUdeviceptr pointer = new CUdeviceptr();
    check(JCudaDriver.cuMemAlloc(pointer, Math.max(bytes, Double.BYTES)), true, bytes);
    scopes.onClose(() -> JCudaDriver.cuMemFree(pointer));
    return pointer;
  }

  private Pointer allocatePinned(long bytes) {
    Pointer pointer = new Pointer();
    check(
        JCudaDriver.cuMemHostAlloc(
            pointer, Math.max(bytes, Double.BYTES), JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP),
        false,
        bytes);
    scopes.onClose(() -> JCudaDriver.cuMemFreeHost(pointer));
    return pointer;
  }

  static void check(int status, boolean onDevice, long bytes) {
    if (status == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      throw new AllocationException(onDevice, bytes);
    }
    Driver.check(status);
  }

  public CudaArray doubles(long length) {
    CUdeviceptr pointer = allocate(Double.BYTES * length);
    CudaArray array = new CudaArray(this, pointer, Driver.address(pointer), length);
    array.clear();
    return array;
  }

  /** Host memory that kernels read and write directly, at the same address as the host. */
  public CudaArray pinnedDoubles(int length) {
    CUdeviceptr pointer = new CUdeviceptr();
    Driver.check(
        JCudaDriver.cuMemHostGetDevicePointer(
            pointer, allocatePinned((long) Double.BYTES * length), 0));
    return new CudaArray(this, pointer, Driver.address(pointer), length);
  }

  /** The address of a copy of the values on the device. */
  public long ints(int[] values) {
    return copyOf(MemorySegment.ofArray(values));
  }

  public long copyOf(MemorySegment values) {
    CUdeviceptr pointer = allocate(values.byteSize());
    upload(pointer, values);
    return Driver.address(pointer);
  }

  public void clear(CUdeviceptr pointer, long bytes) {
    Driver.check(JCudaDriver.cuMemsetD8Async(pointer, (byte) 0, bytes, stream));
  }

  /** Queues a copy within the GPU's memory, like a kernel. */
  public void copy(CudaArray from, CudaArray to) {
    Driver.check(
        JCudaDriver.cuMemcpyDtoDAsync(
            to.pointer(), from.pointer(), Double.BYTES * from.length(), stream));
  }

  public void upload(CUdeviceptr target, MemorySegment source) {
    for (long done = 0; done < source.byteSize(); done += STAGING_BYTES) {
      long bytes = Math.min(STAGING_BYTES, source.byteSize() - done);
      MemorySegment.copy(source, done, staging, 0, bytes);
      Driver.check(
          JCudaDriver.cuMemcpyHtoDAsync(
              target.withByteOffset(done), stagingPointer, bytes, stream));
      Driver.check(JCudaDriver.cuStreamSynchronize(stream));
    }
  }

  void download(CUdeviceptr source, MemorySegment target) {
    for (long done = 0; done < target.byteSize(); done += STAGING_BYTES) {
      long bytes = Math.min(STAGING_BYTES, target.byteSize() - done);
      Driver.check(
          JCudaDriver.cuMemcpyDtoHAsync(
              stagingPointer, source.withByteOffset(done), bytes, stream));
      Driver.check(JCudaDriver.cuStreamSynchronize(stream));
      MemorySegment.copy(staging, 0, target, done, bytes);
    }
  }
}
