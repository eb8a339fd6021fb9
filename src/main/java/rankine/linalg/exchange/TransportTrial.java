package rankine.linalg.exchange;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Parcel;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.Mailbox;
import rankine.device.Transport;
import rankine.linalg.exchange.NcclTransport.UnusableException;
import rankine.support.RunFailedException;
import rankine.support.host.Host;
import rankine.support.threads.Background;

/**
 * Proves a way between GPUs before a run relies on it: each rank sends known values to the next,
 * within a time limit. A misconfigured network more often hangs than fails.
 */
final class TransportTrial {
  private static final String VARIABLE = "RANKINE_TRANSPORT_SECONDS";

  /** 256 KB, as MPI sends a short message eagerly and a long one by another protocol. */
  private static final int LONG_MESSAGE = 1 << 15;

  private static final int SHORT_MESSAGE = 8;
  private static final int LENGTH = SHORT_MESSAGE + LONG_MESSAGE;

  private final Communicator comm;
  private final Duration limit;
  private final int next;
  private final int previous;

  TransportTrial(Communicator comm) {
    this(comm, Host.seconds(VARIABLE, 60));
  }

  TransportTrial(Communicator comm, Duration limit) {
    this.comm = comm;
    this.limit = limit;
    next = (comm.rank() + 1) % comm.size();
    previous = Math.floorMod(comm.rank() - 1, comm.size());
  }

  /** Takes a step on every rank, and fails on all if it failed on one. Collective. */
  void together(Runnable step) throws UnusableException {
    String own = "";
    try {
      step.run();
    } catch (RunFailedException e) {
      own = String.valueOf(e.getMessage());
    }
    refuse(comm, own);
  }

  /** Fails on every rank, if any has an obstacle that is not empty. Collective. */
  static void refuse(Communicator comm, String own) throws UnusableException {
    Optional<String> failure = comm.firstMessage(own);
    if (failure.isPresent()) {
      throw new UnusableException(failure.get());
    }
  }

  /** Runs calls that may never return on another thread, which is given up at the limit. */
  void withinLimit(String what, Runnable calls) {
    FutureTask<Boolean> task = new FutureTask<>(calls, true);
    Thread.ofPlatform().name("transport trial").daemon().start(task);
    try {
      task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw Background.unchecked(e.getCause() == null ? e : e.getCause());
    } catch (TimeoutException e) {
      throw late(what);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunFailedException("interrupted", e);
    }
  }

  private RunFailedException late(String what) {
    return new RunFailedException(
        what + " did not end within " + limit.toSeconds() + " s (" + VARIABLE + ")");
  }

  /** Makes the buffers for an exchange and a sum, and returns the calls that try them. */
  Runnable exchangeAndSum(Transport transport, Device device) {
    Transport.Channel ring =
        next == previous
            ? transport.open(new int[] {next}, new int[] {0, LENGTH})
            : transport.open(
                new int[] {next, previous},
                new int[] {0, LENGTH, LENGTH},
                new int[] {0, 0, LENGTH});
    ring.outgoing().write(0, values(comm.rank()), LENGTH);
    double[] count = {1};
    DoubleArray ones = device.doubles(count);
    return () -> {
      try (ring) {
        ring.start();
        ring.finish();
        checkArrival(ring.incoming());
      }
      transport.sum(ones, 0, 1);
      ones.read(0, count, 1);
      if (count[0] != comm.size()) {
        throw new RunFailedException("a trial sum was wrong");
      }
    };
  }

  /** Tries MPI on the device's own memory. It polls, as only this thread may call MPI. */
  void exchangeThroughMpi(Device device) {
    Mailbox out = device.mailbox(LENGTH, true);
    Mailbox in = device.mailbox(LENGTH, true);
    out.array().write(0, values(comm.rank()), LENGTH);
    out.seal();
    out.awaitSealed();
    device.synchronize();
    Communicator.Transfer transfer = comm.post(parcels(next, out), parcels(previous, in));
    long start = System.nanoTime();
    while (!transfer.advance()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        throw late("a trial message");
      }
      Thread.onSpinWait();
    }
    transfer.finish();
    in.open();
    checkArrival(in.array());
  }

  private static List<Parcel> parcels(int peer, Mailbox mailbox) {
    long split = (long) Double.BYTES * SHORT_MESSAGE;
    return List.of(
        new Parcel(peer, mailbox.memory().asSlice(0, split)),
        new Parcel(peer, mailbox.memory().asSlice(split, (long) Double.BYTES * LONG_MESSAGE)));
  }

  private static double[] values(int rank) {
    double[] values = new double[LENGTH];
    Arrays.setAll(values, i -> 1 + i + (double) LENGTH * rank);
    return values;
  }

  private void checkArrival(DoubleArray incoming) {
    double[] arrived = new double[LENGTH];
    incoming.read(0, arrived, LENGTH);
    if (!Arrays.equals(arrived, values(previous))) {
      throw new RunFailedException("a trial message reached rank " + comm.rank() + " damaged");
    }
  }
}
