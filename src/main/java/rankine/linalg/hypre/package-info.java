/** HYPRE's library and its vectors. */
package rankine.linalg.hypre;
