package rankine.linalg.exchange;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.comm.AttendedMessages;
import rankine.comm.Communicator;
import rankine.device.Accelerator;
import rankine.device.Device;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.Mailbox;
import rankine.device.Transport;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;

/** Messages through MPI, from host buffers or, if MPI is CUDA-aware, from the device's own. */
public final class MpiTransport implements Transport {
  private static final int MOST_SCALARS = 128;

  private final Communicator comm;
  private final Device device;
  private final boolean deviceBuffers;

  /** An array's leading scalars, and those among them that are summed. */
  private final double[] leading = new double[MOST_SCALARS];

  private final double[] summed = new double[MOST_SCALARS];

  /** Null if nothing is sent, or if the host writes the scalars itself. */
  private final @Nullable WayBack wayBack;

  /**
   * A kernel that takes the host's scalars to the device. Unlike a copy, it leaves the host nothing
   * to wait for.
   */
  private record WayBack(Mailbox mailbox, HaloKernels kernels) {
    /** The kernel of the last call must have run. */
    void write(double[] values, int count, DoubleArray scalars) {
      MemorySegment.copy(values, 0, mailbox.memory(), ValueLayout.JAVA_DOUBLE, 0, count);
      mailbox.open();
      kernels.sum(mailbox.array(), new DeviceVector(scalars, count, 1, 1, 1));
    }
  }

  public MpiTransport(Communicator comm, Device device, boolean deviceBuffers) {
    this.comm = comm;
    this.device = device;
    this.deviceBuffers = deviceBuffers;
    // The plan's one row has a component for each scalar, and becomes the one incoming entry.
    wayBack =
        !comm.sendsMessages() || !device.isAsynchronous()
            ? null
            : new WayBack(
                device.mailbox(MOST_SCALARS, false),
                device.haloKernels(
                    new HaloPlan(new int[0], new int[] {0}, new int[] {0, 1}, new int[] {0})));
  }

  @Override
  public String name() {
    return deviceBuffers ? "gpu-aware" : "host";
  }

  @Override
  public boolean staysOnDevice() {
    return !comm.sendsMessages();
  }

  @Override
  public Runnable record(Runnable calls) {
    return comm.sendsMessages() ? calls : device.record(calls);
  }

  @Override
  public void close() {
    // The channels hold the requests.
  }

  @Override
  public void sum(DoubleArray scalars, int at, int count) {
    if (!comm.sendsMessages()) {
      return;
    }
    scalars.read(0, leading, at + count);
    System.arraycopy(leading, at, summed, 0, count);
    comm.allReduce(summed, count, Communicator.Reduction.SUM);
    if (wayBack == null) {
      scalars.write(at, summed, count);
    } else {
      System.arraycopy(summed, 0, leading, at, count);
      wayBack.write(leading, at + count, scalars);
    }
  }

  @Override
  public void sumAndRead(DoubleArray scalars, int at, int count, double[] first) {
    sum(scalars, at, count);
    if (wayBack == null) {
      scalars.read(0, first, first.length);
    } else {
      System.arraycopy(leading, 0, first, 0, first.length);
    }
  }

  @Override
  public Channel open(int[] neighbours, int[] sendStarts, int[] receiveStarts) {
    Mailbox out = device.mailbox(sendStarts[neighbours.length], deviceBuffers);
    Mailbox in = device.mailbox(receiveStarts[neighbours.length], deviceBuffers);
    Accelerator gpu = device.accelerator().orElse(null);
    if (deviceBuffers && comm.size() == 1 && comm.library().isEmpty() && gpu != null) {
      return new DeviceCopy(out.array(), in.array(), gpu.copier(out.array(), in.array()));
    }
    Communicator.Messages messages =
        new AttendedMessages(
            comm.messages(neighbours, slices(out, sendStarts), slices(in, receiveStarts)));
    // Beside a GPU the host posts the messages late, once it has queued the work to overlap.
    return new MpiChannel(out, in, messages, device.isAsynchronous());
  }

  private static MemorySegment[] slices(Mailbox mailbox, int[] starts) {
    MemorySegment[] slices = new MemorySegment[starts.length - 1];
    Arrays.setAll(
        slices,
        i ->
            mailbox
                .memory()
                .asSlice(
                    (long) Double.BYTES * starts[i],
                    (long) Double.BYTES * (starts[i + 1] - starts[i])));
    return slices;
  }

  /** A single process has no MPI, and the host cannot reach device buffers: the GPU copies them. */
  private record DeviceCopy(DoubleArray outgoing, DoubleArray incoming, Runnable copy)
      implements Channel {
    @Override
    public void start() {
      copy.run();
    }

    @Override
    public void finish() {
      // Later kernels are queued behind the copy.
    }
  }

  private record MpiChannel(
      Mailbox out, Mailbox in, Communicator.Messages messages, boolean postLate)
      implements Channel {
    @Override
    public DoubleArray outgoing() {
      return out.array();
    }

    @Override
    public DoubleArray incoming() {
      return in.array();
    }

    @Override
    public void start() {
      out.seal();
      if (!postLate) {
        post();
      }
    }

    private void post() {
      out.awaitSealed();
      messages.start();
    }

    @Override
    public void finish() {
      if (postLate) {
        post();
      }
      messages.finish();
      in.open();
    }

    @Override
    public void close() {
      messages.close();
    }
  }
}
