package rankine.device.gpu.cuda;

/** One double on the GPU, into which kernels reduce from zero. */
public final class DeviceScalar {
  private final CudaArray array;
  private final double[] value = {0};

  public DeviceScalar(CudaMemory memory) {
    array = memory.doubles(1);
  }

  /** For a kernel's argument. */
  public CudaArray array() {
    return array;
  }

  /** Waits for the kernels, and sets it to zero again. */
  public double take() {
    array.read(0, value, 1);
    array.clear();
    return value[0];
  }
}
