/** Matrix-free kernels on batches of zones, with a SIMD lane for each zone. */
package rankine.device.cpu.internal.zone;
