/** Sparse matrices in Matrix Market files. */
package rankine.io.matrix;
