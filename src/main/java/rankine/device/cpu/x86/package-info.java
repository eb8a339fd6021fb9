/** Turns loops into AVX2 or AVX-512 machine code. */
package rankine.device.cpu.x86;
