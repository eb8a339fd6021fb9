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
  /** The widest vectors of this processor. */
  public static Simd widest() {
    return Processor.lanes() > 0 ? new Simd(Processor.lanes(), "") : ofVectorApi();
  }

  static Simd ofVectorApi() {
    return switch (VectorApi.LANES) {
      case 0 -> new Simd(1, "start the JVM with --add-modules " + VectorApi.MODULE + " for SIMD");
      case 1 -> new Simd(1, "this processor has no vectors of doubles");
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
    return new Simd(lanes, "");
  }

  String describe() {
    return lanes == 1 ? "scalar code (" + reason + ")" : Double.SIZE * lanes + "-bit SIMD";
  }
}
