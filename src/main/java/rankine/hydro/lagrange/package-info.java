/** One Lagrangian step: the rates of change, the integrators and the control of the step. */
package rankine.hydro.lagrange;
