/** Puts a problem on a mesh: the masses, the materials and the initial state. */
package rankine.hydro.setup;
