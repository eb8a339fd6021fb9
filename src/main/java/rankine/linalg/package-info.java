/**
 * The shared core: distributed vectors and sparse matrices, conjugate gradients, and small dense
 * matrices.
 */
package rankine.linalg;
