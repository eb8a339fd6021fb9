package rankine.device.kernel;

import rankine.device.DoubleArray;

/**
 * The projectors of the walls that follow no axis.
 *
 * @param rows in rising order
 * @param entries for each row, its square matrix over the components; they may change between
 *     solves
 */
public record Projectors(int[] rows, DoubleArray entries) {}
