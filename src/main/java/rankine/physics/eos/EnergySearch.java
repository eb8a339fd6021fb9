package rankine.physics.eos;

import java.util.function.DoubleUnaryOperator;

/** Finds the energy at which a law's pressure has no excess over the one that is wanted. */
public final class EnergySearch {
  private static final int SECANT_STEPS = 12;

  /** The bracket is sought up to this many doublings above and below the guess. */
  private static final int DOUBLINGS = 200;

  private EnergySearch() {}

  /**
   * A root, or no number if none is found.
   *
   * @param roundOff an excess that counts as none
   */
  public static double root(DoubleUnaryOperator excess, double guess, double roundOff) {
    if (Double.isNaN(guess)) {
      return guess;
    }
    double before = 0;
    double excessBefore = excess.applyAsDouble(0);
    if (Math.abs(excessBefore) <= roundOff) {
      return 0;
    }
    // The excess is a difference of terms of this size, and has their round-off.
    double noise = Double.isFinite(excessBefore) ? 1e-15 * Math.abs(excessBefore) : 0;
    double scale = guess == 0 ? 1 : Math.abs(guess);
    double now = scale;
    // Most laws are linear in the energy, or nearly so.
    for (int step = 0; step < SECANT_STEPS && now > 0; step++) {
      double excessNow = excess.applyAsDouble(now);
      if (Math.abs(excessNow) <= Math.max(roundOff, noise)) {
        return now;
      }
      double next = now - excessNow * ((now - before) / (excessNow - excessBefore));
      before = now;
      excessBefore = excessNow;
      now = next;
    }
    double positive = bracketed(excess, scale);
    return Double.isNaN(positive) ? bracketed(excess, -scale) : positive;
  }

  /** The root of the scale's sign that is nearest to zero. */
  private static double bracketed(DoubleUnaryOperator excess, double scale) {
    double near = 0;
    double nearSign = Math.signum(excess.applyAsDouble(near));
    for (int power = -DOUBLINGS; power <= DOUBLINGS; power++) {
      double far = Math.scalb(scale, power);
      double farSign = Math.signum(excess.applyAsDouble(far));
      if (nearSign * farSign <= 0) {
        for (int bit = 0; bit < Double.SIZE; bit++) {
          double middle = (near + far) / 2;
          boolean isNear = Math.signum(excess.applyAsDouble(middle)) == nearSign;
          near = isNear ? middle : near;
          far = isNear ? far : middle;
        }
        return far;
      }
      near = far;
      nearSign = farSign;
    }
    return Double.NaN;
  }
}
