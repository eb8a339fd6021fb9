package rankine.hydro;

/** Attaches output to a run. It is called on every rank, so it may use collective methods. */
@FunctionalInterface
public interface Observer {
  Observer NONE = (_, _, _) -> {};

  /** After each attempt; {@code last} is true exactly once, when the run is over. */
  void attempted(Simulation simulation, boolean accepted, boolean last);
}
