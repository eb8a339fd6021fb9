/** Laghos's problems. */
package rankine.physics.problems;
