package rankine.cli.files;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import rankine.cli.flags.Flags;
import rankine.cli.solve.Job;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Settings;
import rankine.io.checkpoint.Checkpoint;
import rankine.io.checkpoint.Lineage;
import rankine.support.Notices;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** Decides when --checkpoint writes. All ranks must make the same calls. */
final class Checkpoints {
  private final Job job;
  private final Path file;
  private final byte[] mesh;
  private final Lineage lineage;
  private final Communicator comm;
  private final Notices notices;
  private final long every;

  /** Rejected attempts change no field, so a restart from here repeats them exactly. */
  private Clock lastAccepted = new Clock(0, 0, 0, 0);

  private Supplier<Map<String, byte[]>> sections = Map::of;
  private boolean savedBeforeCut;
  private Optional<RunFailedException> failure = Optional.empty();

  Checkpoints(
      Job job, Path file, byte[] mesh, Lineage lineage, Communicator comm, Notices notices) {
    this.job = job;
    this.file = file;
    this.mesh = mesh;
    this.lineage = lineage;
    this.comm = comm;
    this.notices = notices;
    every = job.options().get(Flags.CHECKPOINT_EVERY);
  }

  /** Adds optional sections to each checkpoint. */
  void include(Supplier<Map<String, byte[]>> more) {
    sections = more;
  }

  /** Runs the simulation, with checkpoints on the way, on a signal and on a collapse. */
  void run(Simulation simulation, Observer others) {
    lastAccepted = simulation.clock();
    try (StopSignal signal = StopSignal.open()) {
      saveBeforeCut(simulation);
      simulation.run(
          (_, accepted, last) -> {
            others.attempted(simulation, accepted, last);
            attempted(simulation, accepted, last);
            if (!last && comm.max(signal.received() ? 1 : 0) > 0) {
              throw new RunFailedException("stopped by a signal. " + saveAndTell(simulation));
            }
          });
    } catch (RunFailedException e) {
      // Of the solver's failures only a collapse is sure to reach all ranks.
      if (simulation.clock().attempts() == 0 || !simulation.hasCollapsed()) {
        throw e;
      }
      throw new RunFailedException(e.getMessage() + " " + saveAndTell(simulation), e);
    }
  }

  private void keep(Simulation simulation, boolean accepted) {
    if (accepted) {
      lastAccepted = simulation.clock();
      lineage.advance(lastAccepted);
    }
  }

  private void attempted(Simulation simulation, boolean accepted, boolean last) {
    keep(simulation, accepted);
    if (savedBeforeCut) {
      return;
    }
    if (last) {
      // This run has used up its -ms, which must not stop the next.
      save(simulation, job.options().with(Settings.MAX_STEPS, -1));
    } else if (accepted
        && !saveBeforeCut(simulation)
        && every > 0
        && lastAccepted.step() % every == 0) {
      save(simulation, job.options());
    }
  }

  /**
   * The last step is cut to reach -tf, and a longer run would not take it. So the final checkpoint
   * is that of the step before, from which any later -tf gives the bits of an unbroken run.
   */
  private boolean saveBeforeCut(Simulation simulation) {
    double reach =
        Math.min(
            lastAccepted.time() + lastAccepted.dt(),
            job.output().times().after(lastAccepted.time()));
    if (reach < job.settings().stepping().finalTime()) {
      return false;
    }
    save(simulation, job.options());
    savedBeforeCut = failure.isEmpty();
    return true;
  }

  /** A full disk need not cost the run: the next checkpoint may find room. */
  private void save(Simulation simulation, Options options) {
    try {
      new Checkpoint(lastAccepted, comm.size(), Restart.stored(options, job.mesh()), mesh)
          .write(comm, file, simulation, lineage, sections.get());
      failure = Optional.empty();
    } catch (RunFailedException e) {
      if (failure.isEmpty()) {
        notices.warn(e.getMessage() + " An earlier checkpoint there is untouched.");
      }
      failure = Optional.of(e);
    }
  }

  /** Saves the run when other output has failed after an attempt, and adds that to the message. */
  RunFailedException rescue(Simulation simulation, boolean accepted, RunFailedException cause) {
    if (savedBeforeCut) {
      return cause;
    }
    keep(simulation, accepted);
    return new RunFailedException(cause.getMessage() + " " + saveAndTell(simulation), cause);
  }

  private String saveAndTell(Simulation simulation) {
    save(simulation, job.options());
    return failure
        .map(e -> "There is no new checkpoint: " + e.getMessage())
        .orElse(
            Text.format(
                "The state of step %d is saved; go on with --restart %s",
                lastAccepted.step(), file));
  }

  /** Fails if the final checkpoint is missing. */
  void finish() {
    if (failure.isPresent()) {
      throw failure.get();
    }
  }
}
