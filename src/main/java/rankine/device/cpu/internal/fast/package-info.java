/** The fast solver's kernels: line solves, and the vector work of its first guess. */
package rankine.device.cpu.internal.fast;
