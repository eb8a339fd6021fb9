/** Writes meshes. */
package rankine.io.mesh.export;
