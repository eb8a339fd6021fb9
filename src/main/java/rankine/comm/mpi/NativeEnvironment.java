package rankine.comm.mpi;

import rankine.support.ffi.CFunction;

/** The environment as C libraries see it. {@link System#getenv} keeps that of the JVM's start. */
final class NativeEnvironment {
  private static final CFunction SETENV = CFunction.standard("setenv");

  private NativeEnvironment() {}

  static void set(String name, String value) {
    SETENV.call(name, value, 1);
  }

  static void remove(String name) {
    CFunction.standard("unsetenv").call(name);
  }

  /** Gives a variable what it had at the JVM's start. */
  static void reset(String name) {
    String value = System.getenv(name);
    if (value == null) {
      remove(name);
    } else {
      set(name, value);
    }
  }
}
