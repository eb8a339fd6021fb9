/** The commands that time one operation of the shared core: spmv, dslash and gemm. */
package rankine.cli.study;
