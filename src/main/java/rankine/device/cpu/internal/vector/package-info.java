/** Kernels on whole vectors, on their shared rows and on their walls. */
package rankine.device.cpu.internal.vector;
