package rankine.io.output;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.io.Backups;
import rankine.io.checkpoint.Lineage;

/** Files that follow a run. The methods are collective, unless they say otherwise. */
public interface Output extends Observer, AutoCloseable {
  /**
   * Takes up a restarted run, whose state is loaded, and refuses a file that is another run's. No
   * file is changed.
   */
  void resume(Simulation simulation, Path checkpoint, Lineage lineage);

  /** Lists the files that {@link #begin} would replace or cut. Only rank 0 calls it. */
  void survey(Simulation simulation, Backups backups) throws IOException;

  /** Writes what is due at the state from which the run starts. */
  void begin(Simulation simulation);

  /** The optional sections that a checkpoint of this moment keeps for {@link #resume}. */
  default Map<String, byte[]> sections(Simulation simulation) {
    return Map.of();
  }

  /** Ends a run that stops early, on all ranks. */
  default void stop(Simulation simulation) {}

  /** Writes what still waits. Not collective, so it serves after any failure. */
  @Override
  default void close() {}
}
