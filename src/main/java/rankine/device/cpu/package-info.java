/**
 * Kernels for CPU cores, with a SIMD lane per zone and a thread per range of zones.
 *
 * <p>A kernel is planned as a flat list of small loops, and each loop is printed as a class of its
 * own: the JIT compiler keeps vectors in registers only in small methods. The Vector API is named
 * nowhere else, and only by generated code.
 */
package rankine.device.cpu;
