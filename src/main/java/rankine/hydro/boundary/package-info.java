/** Boundary conditions: their interfaces, the passes that apply them, and the work that they do. */
package rankine.hydro.boundary;
