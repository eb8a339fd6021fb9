/** Vector, CG, halo, wall and probe kernels on the CPU. */
package rankine.device.cpu.kernels.vector;
