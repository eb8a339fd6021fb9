package rankine.linalg;

import rankine.comm.Communicator;
import rankine.device.DoubleArray;
import rankine.device.cuda.CudaDevice;
import rankine.device.cuda.Nccl;
import rankine.support.RunFailedException;

/** Messages and sums from GPU to GPU through NCCL, queued like kernels. One rank per GPU. */
public final class NcclTransport implements Transport {
  private final CudaDevice device;
  private final Nccl nccl;

  /** NCCL did not start or did not add up, on some rank; every rank is told. */
  public static final class UnusableException extends Exception {
    private static final long serialVersionUID = 1L;

    UnusableException(String reason) {
      super(reason);
    }
  }

  /** Joins NCCL and tries a sum. Collective. */
  public NcclTransport(Communicator comm, CudaDevice device) throws UnusableException {
    this.device = device;
    nccl = new Nccl(device);
    int[] identity = new int[Nccl.IDENTITY_INTS];
    together(comm, () -> nccl.createIdentity(identity));
    comm.broadcast(identity);
    together(comm, () -> nccl.join(identity, comm.rank(), comm.size()));
    together(
        comm,
        () -> {
          double[] ones = {1};
          DoubleArray probe = device.doubles(ones);
          nccl.sum(probe, 0, 1);
          probe.read(0, ones, 1);
          if (ones[0] != comm.size()) {
            throw new RunFailedException("a trial sum through NCCL was wrong");
          }
        });
  }

  private static void together(Communicator comm, Runnable step) throws UnusableException {
    String own = "";
    try {
      step.run();
    } catch (RunFailedException e) {
      own = String.valueOf(e.getMessage());
    }
    for (String failure : comm.allGather(own)) {
      if (!failure.isEmpty()) {
        throw new UnusableException(failure);
      }
    }
  }

  /** The communicator, which the dense core shares. */
  public Nccl nccl() {
    return nccl;
  }

  @Override
  public String name() {
    return "nccl";
  }

  @Override
  public boolean staysOnDevice() {
    return true;
  }

  @Override
  public boolean isRecordable() {
    return false;
  }

  @Override
  public void sum(DoubleArray scalars, int at, int count) {
    nccl.sum(scalars, at, count);
  }

  @Override
  public Channel open(int[] neighbours, int[] sendStarts, int[] receiveStarts) {
    return new NcclChannel(
        nccl,
        neighbours,
        sendStarts,
        receiveStarts,
        device.doubles(sendStarts[neighbours.length]),
        device.doubles(receiveStarts[neighbours.length]));
  }

  @Override
  public void close() {
    nccl.close();
  }

  private record NcclChannel(
      Nccl nccl,
      int[] neighbours,
      int[] sendStarts,
      int[] receiveStarts,
      DoubleArray outgoing,
      DoubleArray incoming)
      implements Channel {
    @Override
    public void start() {
      nccl.startExchange(neighbours, sendStarts, outgoing, receiveStarts, incoming);
    }

    @Override
    public void finish() {
      nccl.finishExchange();
    }

    @Override
    public void close() {
      // The device frees the buffers.
    }
  }
}
