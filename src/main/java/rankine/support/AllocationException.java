package rankine.support;

/** An allocation that the host or the device refused. */
public final class AllocationException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean onDevice;

  public AllocationException(boolean onDevice, long bytes) {
    super("an allocation of " + Text.bytes((double) bytes) + " failed");
    this.onDevice = onDevice;
  }

  public boolean onDevice() {
    return onDevice;
  }
}
