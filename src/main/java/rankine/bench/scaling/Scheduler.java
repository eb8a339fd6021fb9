package rankine.bench.scaling;

/** A batch system for which a {@link BatchJob} can be written. */
public enum Scheduler {
  SLURM("#SBATCH ", ".sbatch", "sbatch "),
  LSF("#BSUB ", ".lsf", "bsub < "),
  FLUX("#flux: ", ".flux", "flux batch ");

  /** Begins each directive. */
  final String prefix;

  private final String ending;
  private final String command;

  Scheduler(String prefix, String ending, String command) {
    this.prefix = prefix;
    this.ending = ending;
    this.command = command;
  }

  /** The name of a trial's script. */
  public String script(Trial trial) {
    return trial.name() + ending;
  }

  /** The shell's command that submits a script. */
  public String submission(String script) {
    return command + ShellWords.quote(script);
  }
}
