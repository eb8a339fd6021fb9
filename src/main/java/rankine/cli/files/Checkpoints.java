package rankine.cli.files;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import rankine.cli.flags.Flags;
import rankine.cli.solve.Job;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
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

  /** Gives the optional sections of a checkpoint. */
  private final Function<Simulation, Map<String, byte[]>> sections;

  /** Rejected attempts change no field, so a restart from here repeats them exactly. */
  private Clock lastAccepted = new Clock(0, 0, 0, 0);

  private boolean savedBeforeCut;
  private long savedStep;
  private Optional<RunFailedException> failure = Optional.empty();

  Checkpoints(
      Job job,
      Path file,
      byte[] mesh,
      Lineage lineage,
      Function<Simulation, Map<String, byte[]>> sections,
      Communicator comm,
      Notices notices) {
    this.sections = sections;
    this.job = job;
    this.file = file;
    this.mesh = mesh;
    this.lineage = lineage;
    this.comm = comm;
    this.notices = notices;
  }

  void begin(Simulation simulation) {
    lastAccepted = simulation.clock();
    saveBeforeCut(simulation);
  }

  /** Follows an attempt, before any output that might fail. */
  void note(Simulation simulation, boolean accepted) {
    if (accepted) {
      lastAccepted = simulation.clock();
      lineage.advance(lastAccepted);
    }
  }

  /** Saves the run if that is due after an attempt. */
  void attempted(Simulation simulation, boolean accepted, boolean last) {
    if (savedBeforeCut) {
      return;
    }
    int every = job.options().get(Flags.CHECKPOINT_EVERY);
    if (last) { // This run has used up its -ms, which must not stop the next.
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
    if (!simulation.readout().surfacesAreApart()) {
      // A restart would not see the crossing, and go on with a wrong state.
      failure = Optional.of(new RunFailedException("this state is not fit to go on from."));
      return;
    }
    try {
      new Checkpoint(lastAccepted, comm.size(), Restart.stored(options, job.mesh()), mesh)
          .write(comm, file, simulation, lineage, sections.apply(simulation));
      failure = Optional.empty();
      savedStep = lastAccepted.step();
    } catch (RunFailedException e) {
      if (failure.isEmpty()) {
        notices.warn(e.getMessage() + " An earlier checkpoint there is untouched.");
      }
      failure = Optional.of(e);
    }
  }

  /** Saves a run that stops early, and returns a sentence that says how to go on. */
  String rescue(Simulation simulation) {
    // The checkpoint from before the last, cut step is the better one.
    if (!savedBeforeCut || simulation.clock().time() < job.settings().stepping().finalTime()) {
      save(simulation, job.options());
    }
    return failure
        .map(e -> "There is no new checkpoint: " + e.getMessage())
        .orElse(
            Text.format("The state of step %d is saved; go on with --restart %s", savedStep, file));
  }

  /** Fails if the final checkpoint is missing. */
  void finish() {
    if (failure.isPresent()) {
      throw failure.get();
    }
  }
}
