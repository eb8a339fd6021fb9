/** The shared core: distributed vectors, halo exchange, operators and conjugate gradients. */
package rankine.linalg;
