package rankine.device.cpu;

import rankine.device.cpu.bytecode.VectorApi;
import rankine.device.cpu.x86.Processor;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * The SIMD width in use.
 *
 * @param lanes doubles in a vector; 1 means scalar code
 * @param reason why the code is scalar, or nothing
 */
public record Simd(int lanes, String reason) {
  /** On x86-64, HotSpot has no instructions to compare or blend vectors of two doubles. */
  private static final boolean LACKS_PAIRS = System.getProperty("os.arch").equals("amd64");

  /** The widest vectors of this processor. */
  public static Simd widest() {
    return Processor.lanes() > 0 ? new Simd(Processor.lanes(), "") : ofVectorApi();
  }

  static Simd ofVectorApi() {
    return switch (VectorApi.LANES) {
      case 0 -> new Simd(1, "start the JVM with --add-modules " + VectorApi.MODULE + " for SIMD");
      case 1 -> new Simd(1, "this processor has no vectors of doubles");
      case 2 -> LACKS_PAIRS ? new Simd(1, "this processor has no AVX") : new Simd(2, "");
      default -> new Simd(VectorApi.LANES, "");
    };
  }

  /** Vectors of so many doubles, which may be narrower than the processor's. */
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
    if (lanes == 2 && LACKS_PAIRS && Processor.lanes() == 0) {
      throw new BadInputException(
          "--simd-lanes 2 is not possible on the Vector API of x86-64. Give 1, or at least 4.");
    }
    return new Simd(lanes, "");
  }

  String describe() {
    return lanes == 1 ? "scalar code (" + reason + ")" : Double.SIZE * lanes + "-bit SIMD";
  }
}
