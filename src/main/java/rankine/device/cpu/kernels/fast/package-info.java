/** The fast solver's line solves on the CPU. */
package rankine.device.cpu.kernels.fast;
