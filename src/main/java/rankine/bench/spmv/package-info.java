/** The study of a distributed sparse product. */
package rankine.bench.spmv;
