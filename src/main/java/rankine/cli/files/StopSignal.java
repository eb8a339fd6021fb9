package rankine.cli.files;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import rankine.support.BadInputException;

/**
 * While one is open, SIGTERM, SIGINT, SIGHUP and SIGUSR1 ask the run to stop, in place of ending
 * the process. A second SIGINT ends it. SIGUSR1 is the one that mpirun passes on without killing
 * the ranks a moment later. The JDK's only signal API draws a warning from the compiler that cannot
 * be suppressed, so it is called by reflection.
 */
final class StopSignal implements AutoCloseable {
  private static final Map<String, Object> DISPLACED = new HashMap<>();
  private static final Set<StopSignal> OPEN = new HashSet<>();

  private volatile boolean received;

  private StopSignal() {}

  /** Opens one; unless it {@code catches}, it leaves the signals as they are. */
  static synchronized StopSignal open(boolean catches) {
    StopSignal signal = new StopSignal();
    if (catches) {
      if (OPEN.isEmpty()) {
        List.of("TERM", "INT", "HUP", "USR1")
            .forEach(name -> DISPLACED.put(name, install(name, handler(name))));
      }
      OPEN.add(signal);
    }
    return signal;
  }

  boolean received() {
    return received;
  }

  private static synchronized void receive(String name) {
    OPEN.forEach(signal -> signal.received = true);
    // A scheduler and mpirun may each send SIGTERM, so that one stays caught.
    if (name.equals("INT")) {
      install(name, Objects.requireNonNull(DISPLACED.get(name)));
    }
  }

  private static Object handler(String name) {
    try {
      Runnable action = () -> receive(name);
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      return MethodHandleProxies.asInterfaceInstance(
          Class.forName("sun.misc.SignalHandler"),
          MethodHandles.dropArguments(run, 0, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the Java runtime lacks jdk.unsupported", e);
    }
  }

  /** Returns the handler that was there. */
  private static Object install(String name, Object handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      return signal
          .getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    } catch (ReflectiveOperationException e) {
      throw new BadInputException(
          "checkpoints and gauges must catch SIG"
              + name
              + ", which this JVM does not allow. Start it without -Xrs.",
          e);
    }
  }

  @Override
  public void close() {
    synchronized (StopSignal.class) {
      if (OPEN.remove(this) && OPEN.isEmpty()) {
        DISPLACED.forEach(StopSignal::install);
      }
    }
  }
}
