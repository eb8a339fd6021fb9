package rankine.hydro;

/**
 * Attaches output to a run. It is called on every rank, so it may use collective methods. It may
 * also change the fields.
 */
@FunctionalInterface
public interface Observer {
  /** Does nothing. */
  Observer NONE = (_, _, _) -> {};

  /** After each attempt; {@code last} is true exactly once, when the run is over. */
  void attempted(Simulation simulation, boolean accepted, boolean last);
}
