package rankine.device.cuda;

/** One double on the GPU, into which a kernel reduces. */
final class DeviceScalar {
  private final CudaArray array;
  private final double[] value = {0};

  DeviceScalar(CudaMemory memory) {
    array = memory.doubles(1);
  }

  /** Sets it to zero, and gives it for a kernel's argument. */
  CudaArray cleared() {
    array.clear();
    return array;
  }

  /** Waits for the kernel. */
  double get() {
    array.read(0, value, 1);
    return value[0];
  }
}
