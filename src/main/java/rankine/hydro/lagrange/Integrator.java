package rankine.hydro.lagrange;

import rankine.hydro.State;

/** One step in time. */
public interface Integrator {
  /** Writes the new state into {@code to}. The point data must be that of {@code from}. */
  void step(State from, double dt, State to);
}
