package rankine.device.kernel;

/**
 * The reference gradient of a continuous field at a zone's own nodes, as a sparse table. Entry
 * {@code (node × dimension + axis) × width + k} names a node, and gives its value's factor.
 *
 * @param volume the reference zone's
 */
public record NodeGradients(
    int dimension, int nodes, int width, int[] others, double[] factors, double volume) {}
