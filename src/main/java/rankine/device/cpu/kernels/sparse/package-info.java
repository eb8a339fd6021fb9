/** Sparse products, full assembly and dslash on the CPU. */
package rankine.device.cpu.kernels.sparse;
