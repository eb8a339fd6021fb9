/** Walls, pistons and applied pressures, and the work that they do. */
package rankine.hydro.boundary;
