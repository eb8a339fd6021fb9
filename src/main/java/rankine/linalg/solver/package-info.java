/** The forms of conjugate gradients. */
package rankine.linalg.solver;
