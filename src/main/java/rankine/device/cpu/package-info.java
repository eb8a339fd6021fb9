/**
 * Kernels for CPU cores, with a SIMD lane per zone and a thread per range of zones. {@link
 * rankine.device.cpu.CpuDevice} is the way in; the packages under {@code internal} are no API.
 *
 * <p>A zone or vector kernel is planned as a flat list of small loops. On x86-64 with AVX2 the
 * loops become machine code, so that no rank waits for the JIT compiler. Elsewhere each loop is
 * printed as a class on the Vector API, as are the sparse and dense products on every processor.
 */
package rankine.device.cpu;
