/** One time step: the rates of change, the integrators and their timers. */
package rankine.hydro.internal.step;
