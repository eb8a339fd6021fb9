package rankine.comm.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.Test;
import rankine.support.ffi.CFunction;

public class SignalGuardTest {
  private static final int SIGHUP = 1;
  private static final int SIGTERM = 15;
  private static final long SIG_IGN = 1;

  /** A struct sigaction begins with the handler. */
  public static long handler(int signal) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment action = arena.allocate(ValueLayout.JAVA_LONG, 32);
      CFunction.standard("sigaction").call(signal, 0, action);
      return action.get(ValueLayout.JAVA_LONG, 0);
    }
  }

  @Test
  void aHandlerThatALibraryTookComesBack() {
    long hangUp = handler(SIGHUP);
    long terminate = handler(SIGTERM);
    try (SignalGuard _ = new SignalGuard()) {
      CFunction.standard("signal").call(SIGHUP, SIG_IGN);
      CFunction.standard("signal").call(SIGTERM, SIG_IGN);
      assertNotEquals(terminate, handler(SIGTERM));
    }
    assertEquals(hangUp, handler(SIGHUP));
    assertEquals(terminate, handler(SIGTERM));
  }
}
