/** Exact solutions. */
package rankine.physics.exact;
