/** Solves with the velocity's and the energy's mass matrices. */
package rankine.hydro.mass;
