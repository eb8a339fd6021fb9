/**
 * Memory and kernels behind one interface. The layers above say what to compute; {@code cpu} and
 * {@code gpu} say how.
 */
package rankine.device;
