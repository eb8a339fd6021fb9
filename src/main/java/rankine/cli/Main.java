package rankine.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.comm.Launch;
import rankine.comm.OpenMpi;
import rankine.comm.SingleProcess;
import rankine.support.AllocationException;
import rankine.support.BadInputException;
import rankine.support.Host;
import rankine.support.RunFailedException;

/** The entry point: joins the MPI job if there is one, and turns a failure into one message. */
public final class Main {
  private static final int FAILED = 1;
  private static final int BAD_INPUT = 2;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(List.of(arguments)));
  }

  private static int run(List<String> arguments) {
    long began = System.nanoTime();
    Optional<Launch> launch = Launch.detect(System.getenv());
    boolean first = launch.map(Launch::rank).orElse(0) == 0;
    Console console = new Console(System.out, System.err, first, Host.standardErrorIsTerminal());
    if (launch.isEmpty()) {
      return run(arguments, new SingleProcess(), console, began, (_, report) -> report.run());
    }
    OpenMpi mpi;
    try {
      mpi = OpenMpi.join(launch.get());
    } catch (BadInputException e) {
      // The first rank to exit may end the job, so the others leave rank 0 time to speak. One that
      // mpirun has not ended by then has failed without rank 0, and speaks for itself.
      boolean mpirun = launch.get().launcher().equals("mpirun");
      LockSupport.parkNanos(Duration.ofSeconds(first ? 0 : mpirun ? 20 : 3).toNanos());
      if (first || mpirun) {
        console.fail(String.valueOf(e.getMessage()));
      }
      return BAD_INPUT;
    }
    int status = run(arguments, mpi, console, began, mpi::fail);
    if (status == 0) {
      mpi.leave();
    }
    return status;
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
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return "internal error; please report it with the command line.\n" + trace;
  }
}
