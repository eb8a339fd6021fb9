package rankine.device.cpu.bytecode;

/** The Vector API's module, which is loaded only for code that needs it. */
public final class VectorApi {
  public static final String MODULE = "jdk.incubator.vector";

  /** The doubles in its widest vectors, up to 8; or 0 if the module cannot be loaded. */
  public static final int LANES = load();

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
}
