/** Moves the nodes to a better mesh, and advects the state onto it. */
package rankine.hydro.remap;
