/** Branch-free arithmetic, written once and printed as SIMD code or as CUDA C. */
package rankine.device.expr;
