/** The operators of a run, and the solves with its mass matrices. */
package rankine.hydro.internal.solve;
