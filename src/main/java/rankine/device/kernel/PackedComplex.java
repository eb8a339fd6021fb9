package rankine.device.kernel;

/**
 * A complex number of two floats in a double's bits. The real part is the low half, as in CUDA's
 * float2.
 */
public final class PackedComplex {
  private PackedComplex() {}

  public static double pack(double real, double imaginary) {
    return Double.longBitsToDouble(
        ((long) Float.floatToRawIntBits((float) imaginary) << Integer.SIZE)
            | Integer.toUnsignedLong(Float.floatToRawIntBits((float) real)));
  }

  public static float real(double word) {
    return Float.intBitsToFloat((int) Double.doubleToRawLongBits(word));
  }

  public static float imaginary(double word) {
    return Float.intBitsToFloat((int) (Double.doubleToRawLongBits(word) >>> Integer.SIZE));
  }
}
