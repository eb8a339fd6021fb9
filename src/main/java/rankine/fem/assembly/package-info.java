/** The operators of a run, matrix-free or as matrices. */
package rankine.fem.assembly;
