package rankine.device.cpu;

import rankine.device.cpu.internal.codegen.SimdDialect;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * The SIMD width in use.
 *
 * @param lanes doubles in a vector; 1 means scalar code
 * @param reason why the code is scalar, or nothing
 */
public record Simd(int lanes, String reason) {
  private static final String MODULE = SimdDialect.MODULE;

  /** The widest vectors of this processor. */
  public static Simd widest() {
    try {
      if (ModuleLayer.boot().findModule(MODULE).isEmpty()) {
        // --add-modules would print a warning on every rank and disable the start-up archive.
        Class.forName("jdk.internal.module.Modules")
            .getMethod("loadModule", String.class)
            .invoke(null, MODULE);
      }
      Object species =
          Class.forName(MODULE + ".DoubleVector").getField("SPECIES_PREFERRED").get(null);
      int lanes =
          (int) Class.forName(MODULE + ".VectorSpecies").getMethod("length").invoke(species);
      return new Simd(
          Math.min(lanes, 8), lanes > 1 ? "" : "this processor has no vectors of doubles");
    } catch (ReflectiveOperationException e) {
      return new Simd(1, "start the JVM with --add-modules " + MODULE + " for SIMD");
    }
  }

  /** Narrower vectors than the processor has. */
  public static Simd ofLanes(int lanes) {
    if (lanes == 1) {
      return new Simd(1, "as asked");
    }
    int widest = widest().lanes();
    if (lanes > widest || Integer.bitCount(lanes) != 1) {
      throw new BadInputException(
          Text.format(
              "--simd-lanes %d is not possible here. Give a power of two up to %d.",
              lanes, widest));
    }
    return new Simd(lanes, "");
  }

  String describe() {
    return lanes == 1 ? "scalar code (" + reason + ")" : Double.SIZE * lanes + "-bit SIMD";
  }
}
