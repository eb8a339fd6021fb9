/** Deals zones to ranks. */
package rankine.mesh.partition;
