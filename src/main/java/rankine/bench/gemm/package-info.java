/** The check of a dense product, and ScaLAPACK as its peer. */
package rankine.bench.gemm;
