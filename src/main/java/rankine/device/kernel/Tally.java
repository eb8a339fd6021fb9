package rankine.device.kernel;

import rankine.device.DoubleArray;

/**
 * Where an operator leaves x · Ax, which it gets almost for free, and learns which components are
 * still wanted. Both live on the device, so a solver need not wait for it.
 *
 * @param wanted component c may be skipped if {@code scalars[wanted + c]} is zero
 * @param sums this rank's share of component c's product is added to {@code scalars[sums + c]}
 */
public record Tally(DoubleArray scalars, int wanted, int sums) {}
