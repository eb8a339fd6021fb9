package rankine.hydro.mass;

import java.util.function.IntFunction;
import rankine.device.Batching;

/**
 * A run's kernels, which compile during set-up. Those of a remap differ for one material and for
 * several, and only set-up finds out for sure how many a problem has.
 */
public final class Kernels {
  private final IntFunction<Operators.Pending> compile;
  private final int expected;
  private final Operators.Pending pending;

  /** The function takes the count of remapped materials, which is 0 without a remap. */
  public Kernels(IntFunction<Operators.Pending> compile, int expected) {
    this.compile = compile;
    this.expected = expected;
    pending = compile.apply(expected);
  }

  /** How the spaces must be arranged, for any count. */
  public Batching batching() {
    return pending.batching();
  }

  public Operators.Pending forMaterials(int count) {
    return (count > 1) == (expected > 1) ? pending : compile.apply(count);
  }
}
