package rankine.device;

/** What a {@link Device} can tell and do if its memory is apart from the host's, as a GPU's is. */
public interface Accelerator {
  /** The device's number among those that this process sees. */
  int number();

  /** What tells it from all others, whatever number a scheduler gives it. */
  String uuid();

  /** Unlike {@link #freeBytes}, this does not wait for the device to start. */
  long totalBytes();

  long freeBytes();

  /** Each run queues a copy of one array into the other, like a kernel. */
  Runnable copier(DoubleArray from, DoubleArray to);
}
