package rankine.comm.mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import rankine.support.ffi.CFunction;

/**
 * Keeps the JVM's signal handlers while MPI loads and starts. The JVM raises SIGSEGV in its normal
 * work, so it dies once a network library has taken that signal to print backtraces.
 *
 * <p>UCX and PSM take it as they load, and can be told not to. libfabric's shared memory cannot,
 * and takes SIGTERM and SIGINT too. So closing the guard also puts every handler back, whoever
 * replaced it.
 */
final class SignalGuard implements AutoCloseable {
  /** HUP, INT, QUIT, ILL, TRAP, BUS, FPE, SEGV, USR2, PIPE, TERM and XFSZ, as Linux has them. */
  private static final int[] SIGNALS = {1, 2, 3, 4, 5, 7, 8, 11, 12, 13, 15, 25};

  /** Room for a struct sigaction, which has 152 bytes in glibc and is only copied here. */
  private static final long ACTION_BYTES = 256;

  private static final CFunction SIGACTION = CFunction.standard("sigaction");

  private final Arena arena = Arena.ofConfined();
  private final MemorySegment actions = arena.allocate(ACTION_BYTES * SIGNALS.length, Long.BYTES);

  SignalGuard() {
    NativeEnvironment.set("UCX_ERROR_SIGNALS", "");
    NativeEnvironment.set("IPATH_NO_BACKTRACE", "1");
    NativeEnvironment.set("HFI_NO_BACKTRACE", "1");
    for (int i = 0; i < SIGNALS.length; i++) {
      SIGACTION.call(SIGNALS[i], 0, actions.address() + i * ACTION_BYTES);
    }
  }

  /** Puts the handlers back now, as well as on closing. */
  void restore() {
    for (int i = 0; i < SIGNALS.length; i++) {
      SIGACTION.call(SIGNALS[i], actions.address() + i * ACTION_BYTES, 0);
    }
  }

  @Override
  public void close() {
    restore();
    arena.close();
  }
}
