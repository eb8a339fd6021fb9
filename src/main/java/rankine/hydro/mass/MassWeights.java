package rankine.hydro.mass;

import rankine.device.DoubleArray;

/**
 * What the velocity's mass matrix is made of.
 *
 * @param weights on the device, by point: w ρ0 det J0
 * @param zoneDiagonals batched, by node: the diagonal of the zone's matrix
 * @param leastDensities by zone, the least ρ0 det J0; empty unless the fast solver runs
 * @param greatestDensities by zone, the greatest
 */
public record MassWeights(
    DoubleArray weights,
    double[] zoneDiagonals,
    double[] leastDensities,
    double[] greatestDensities) {}
