/**
 * The hydrodynamics solver. Start at {@link rankine.hydro.Simulation#builder}; read and change a
 * run through {@link rankine.hydro.Fields}, and follow it with an {@link rankine.hydro.Observer}.
 */
package rankine.hydro;
