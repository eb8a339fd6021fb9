/** Dense products on the CPU. */
package rankine.device.cpu.kernels.dense;
