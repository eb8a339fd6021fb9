package rankine.device.gpu.cuda;

/** One double on the GPU, into which a kernel reduces. */
public final class DeviceScalar {
  private final CudaArray array;
  private final double[] value = {0};

  public DeviceScalar(CudaMemory memory) {
    array = memory.doubles(1);
  }

  /** Sets it to zero, and gives it for a kernel's argument. */
  public CudaArray cleared() {
    array.clear();
    return array;
  }

  /** Waits for the kernel. */
  public double get() {
    array.read(0, value, 1);
    return value[0];
  }
}
