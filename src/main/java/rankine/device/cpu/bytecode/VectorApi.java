package rankine.device.cpu.bytecode;

import java.util.List;

/** The Vector API's module, which is loaded only for code that needs it. */
public final class VectorApi {
  public static final String MODULE = "jdk.incubator.vector";

  /** The package of java.base with the intrinsics behind it. */
  static final String INTRINSICS = "jdk.internal.vm.vector";

  /** The one with loads and stores that check no index. */
  static final String UNCHECKED = "jdk.internal.misc";

  /** The doubles in its widest vectors, up to 8; or 0 if the module cannot be loaded. */
  public static final int LANES = load();

  /** What lies before the first value of an array of doubles. */
  static final long HEADER_BYTES = arrayHeaderBytes();

  private VectorApi() {}

  private static int load() {
    try {
      if (ModuleLayer.boot().findModule(MODULE).isEmpty()) {
        // --add-modules would print a warning on every rank and disable the start-up archive.
        Class.forName("jdk.internal.module.Modules")
            .getMethod("loadModule", String.class)
            .invoke(null, MODULE);
      }
      Object species =
          Class.forName(MODULE + ".DoubleVector").getField("SPECIES_PREFERRED").get(null);
      return Math.min(
          8, (int) Class.forName(MODULE + ".VectorSpecies").getMethod("length").invoke(species));
    } catch (ReflectiveOperationException e) {
      return 0;
    }
  }

  /** Opens those two packages to generated code, if they are Java 25's and the JVM allows it. */
  static boolean exportsIntrinsics() {
    try {
      for (String name : List.of(INTRINSICS, UNCHECKED)) {
        Class.forName("jdk.internal.module.Modules")
            .getMethod("addExports", Module.class, String.class, Module.class)
            .invoke(null, Object.class.getModule(), name, VectorApi.class.getModule());
      }
      return Runtime.version().feature() == 25;
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  /** The class of the vectors of so many doubles. */
  static Class<?> type(int lanes) {
    return named("Double" + Double.SIZE * lanes + "Vector");
  }

  /** The class of their masks. */
  static Class<?> maskType(int lanes) {
    return named(type(lanes).getSimpleName() + "$Double" + Double.SIZE * lanes + "Mask");
  }

  private static Class<?> named(String name) {
    try {
      return Class.forName(MODULE + "." + name);
    } catch (ClassNotFoundException e) {
      throw new LinkageError("the Vector API lacks a class", e);
    }
  }

  private static long arrayHeaderBytes() {
    try {
      return Class.forName("sun.misc.Unsafe").getField("ARRAY_DOUBLE_BASE_OFFSET").getLong(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the JVM does not tell where an array's values start", e);
    }
  }
}
