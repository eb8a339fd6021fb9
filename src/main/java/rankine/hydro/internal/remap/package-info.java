/** Remesh and remap: the nodes move to a better mesh, and the state follows by advection. */
package rankine.hydro.internal.remap;
