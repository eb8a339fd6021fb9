/** Specialises the .cu files for a run, and launches their kernels. */
package rankine.device.gpu.kernels;
