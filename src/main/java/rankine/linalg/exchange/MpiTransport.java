package rankine.linalg.exchange;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.device.Accelerator;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.Mailbox;
import rankine.device.Transport;
import rankine.device.kernel.CgWorkspace;

/** Messages through MPI, from host buffers or, if MPI is CUDA-aware, from the device's own. */
public final class MpiTransport implements Transport {
  private final Communicator comm;
  private final Device device;
  private final boolean deviceBuffers;
  private final double[] staging = new double[CgWorkspace.SCALARS];

  public MpiTransport(Communicator comm, Device device, boolean deviceBuffers) {
    this.comm = comm;
    this.device = device;
    this.deviceBuffers = deviceBuffers;
  }

  @Override
  public String name() {
    return deviceBuffers ? "gpu-aware" : "host";
  }

  @Override
  public boolean staysOnDevice() {
    return comm.size() == 1;
  }

  @Override
  public boolean isRecordable() {
    return comm.size() == 1;
  }

  @Override
  public void close() {
    // The channels hold the requests.
  }

  @Override
  public void sum(DoubleArray scalars, int at, int count) {
    if (comm.size() > 1) {
      scalars.read(at, staging, count);
      comm.allReduce(staging, count, Communicator.Reduction.SUM);
      scalars.write(at, staging, count);
    }
  }

  @Override
  public Channel open(int[] neighbours, int[] sendStarts, int[] receiveStarts) {
    Mailbox out = device.mailbox(sendStarts[neighbours.length], deviceBuffers);
    Mailbox in = device.mailbox(receiveStarts[neighbours.length], deviceBuffers);
    Accelerator gpu = device.accelerator().orElse(null);
    if (deviceBuffers && comm.size() == 1 && gpu != null) {
      return new Loopback(out.array(), in.array(), gpu.copier(out.array(), in.array()));
    }
    Communicator.Messages messages =
        comm.messages(neighbours, slices(out, sendStarts), slices(in, receiveStarts));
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
  private record Loopback(DoubleArray outgoing, DoubleArray incoming, Runnable copy)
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
