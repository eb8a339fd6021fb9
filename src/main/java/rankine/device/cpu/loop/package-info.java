/** CPU kernels as plans of small SIMD loops, before they become code. */
package rankine.device.cpu.loop;
