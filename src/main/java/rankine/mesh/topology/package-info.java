/** Kinds of mesh, and their uniform refinement. */
package rankine.mesh.topology;
