package rankine.hydro.lagrange;

import rankine.hydro.State;
import rankine.linalg.Vector;

/** One step in time. */
public interface Integrator {
  /** Writes the new state into {@code to}. The point data must be that of {@code from}. */
  void step(State from, double dt, State to);

  /** A vector of the continuous space that holds nothing between steps. */
  Vector scratch();
}
