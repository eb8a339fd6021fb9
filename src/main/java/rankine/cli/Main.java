package rankine.cli;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import rankine.cli.flags.Flags;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.comm.Launch;
import rankine.comm.Loopback;
import rankine.comm.Mpi;
import rankine.comm.SingleProcess;
import rankine.device.cpu.x86.Processor;
import rankine.device.gpu.CudaDevice;
import rankine.support.AllocationException;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.host.Host;
import rankine.support.threads.Background;

/** The entry point: joins the MPI job if there is one, and turns a failure into one message. */
public final class Main {
  private static final int FAILED = 1;
  private static final int BAD_INPUT = 2;

  /** These flags need no MPI, and are wanted most where it does not work. */
  private static final List<String> ANSWERED_ALONE = List.of("--version", "--help", "-h");

  /** The system property by which the launcher says that it could not build newer sources. */
  private static final String STALE = "rankine.stale";

  private Main() {}

  public static void main(String[] arguments) {
    int status = Boolean.getBoolean(Rehearsal.PROPERTY) ? Rehearsal.run() : run(List.of(arguments));
    // System.exit opens every jar in search of a logger. All other threads are daemons.
    if (status != 0) {
      System.exit(status);
    }
  }

  static int run(List<String> arguments) {
    long began = System.nanoTime();
    Optional<Launch> launch =
        Launch.detect(System.getenv(), arguments.contains(Loopback.FLAG) ? 1 : 2);
    boolean first = launch.map(Launch::rank).orElse(0) == 0;
    Console console = new Console(System.out, System.err, first, Host.standardErrorIsTerminal());
    if (launch.isPresent() && !Collections.disjoint(arguments, ANSWERED_ALONE)) {
      return first ? runAlone(arguments, console, began) : 0;
    }
    // Either takes at least as long as reading the flags and the case.
    if (launch.isEmpty() && !arguments.contains("cuda")) {
      var _ = new Background<>("linker", Processor::lanes);
    } else if (launch.isEmpty() && !arguments.contains(Flags.DRY_RUN.name())) {
      CudaDevice.loadInBackground();
    }
    int status =
        launch.isEmpty()
            ? runAlone(arguments, console, began)
            : runAsRank(arguments, launch.get(), console, began);
    // A PrintStream swallows its failures, and a script must not trust results that were lost.
    if (status == 0 && System.out.checkError()) {
      console.fail(
          "could not write to standard output, so the results are incomplete. Check the disk or the pipe that it goes to.");
      return FAILED;
    }
    return status;
  }

  private static int runAlone(List<String> arguments, Console console, long began) {
    return run(arguments, new SingleProcess(), console, began, (_, report) -> report.run());
  }

  private static int runAsRank(List<String> arguments, Launch launch, Console console, long began) {
    Mpi mpi;
    try {
      mpi = Mpi.join(launch);
    } catch (BadInputException | RunFailedException e) {
      if (arguments.indexOf("doctor") == 0) {
        // The doctor is wanted most where the ranks cannot meet.
        console.warn(String.valueOf(e.getMessage()));
        return launch.rank() == 0 ? runAlone(arguments, console, began) : 0;
      }
      return refuse(launch, console, String.valueOf(e.getMessage()));
    }
    int status = run(arguments, mpi, console, began, mpi::fail);
    if (status == 0) {
      mpi.leave();
    }
    return status;
  }

  /**
   * The first rank to exit may end the job, so the others leave rank 0 time to speak. One that Open
   * MPI's mpirun has not ended by then has failed without rank 0, and speaks for itself.
   */
  private static int refuse(Launch launch, Console console, String message) {
    boolean first = launch.rank() == 0;
    boolean mpirun = launch.launcher().equals("mpirun");
    LockSupport.parkNanos(Duration.ofSeconds(first ? 0 : mpirun ? 20 : 3).toNanos());
    if (first || mpirun) {
      console.fail(message);
    }
    return BAD_INPUT;
  }

  /**
   * Runs a command and returns its exit status.
   *
   * @param onFailure given the status and the printing of the message
   */
  static int run(
      List<String> arguments,
      Communicator comm,
      Console console,
      long began,
      BiConsumer<Integer, Runnable> onFailure) {
    try {
      if (Boolean.getBoolean(STALE)) {
        throw new BadInputException(
            "the sources are newer than the build, and a job of this size does not build them. Run rankine --help once, and start the job again.");
      }
      Subcommand.dispatch(arguments, comm, console, began);
      return 0;
    } catch (RuntimeException | Error e) {
      int status = e instanceof BadInputException ? BAD_INPUT : FAILED;
      onFailure.accept(status, () -> console.fail(describe(e)));
      return status;
    }
  }

  private static String describe(Throwable failure) {
    if (failure instanceof BadInputException || failure instanceof RunFailedException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof OutOfMemoryError || failure instanceof AllocationException) {
      return "out of memory before the problem was sized ("
          + failure.getMessage()
          + "). Use a coarser mesh file, or free some memory.";
    }
    return "internal error; please report it with the command line.\n"
        + ExceptionUtils.getStackTrace(failure);
  }
}
