/**
 * Turns planned loops into AVX2 or AVX-512 instructions and runs them. That takes milliseconds,
 * where the JIT compiler needs seconds on every rank for the same loops in the Vector API.
 */
package rankine.device.cpu.internal.x86;
