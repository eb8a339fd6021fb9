/** The matrix-free zone kernels and the passes on the CPU. */
package rankine.device.cpu.kernels.zone;
