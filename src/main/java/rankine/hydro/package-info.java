/** The Lagrangian operator, the integrators, step control and the figures of merit. */
package rankine.hydro;
