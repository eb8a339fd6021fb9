package rankine.hydro;

/** One step in time. */
interface Integrator {
  /** Writes the new state into {@code to}. The point data must be that of {@code from}. */
  void step(State from, double dt, State to);
}
