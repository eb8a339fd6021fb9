package rankine.bench.scaling;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A {@link BatchJob} for Slurm or LSF, and the quoting of its words.
 *
 * @param account empty for the site's default, as is the queue; both pass {@link #isPlain}
 */
public record JobScript(
    boolean slurm,
    int ranksPerNode,
    int threads,
    boolean gpus,
    int minutes,
    String account,
    String queue) {
  /** Whether a word means itself to the shell and to a scheduler. */
  public static boolean isPlain(String word) {
    return word.matches("[\\w.,:=@/+-]+");
  }

  /** A word for bash, kept on one line so that no part of it can be read as a directive. */
  public static String quote(String word) {
    return isPlain(word) ? word : "'" + word.replace("'", "'\\''").replace("\n", "'$'\\n''") + "'";
  }

  /** Runs the repeats from the present working directory, and goes on after a failed one. */
  public String text(Trial trial, Optional<List<String>> launcher, Path folder, int repeats) {
    return new BatchJob(
            slurm ? Scheduler.SLURM : Scheduler.LSF,
            ranksPerNode,
            threads,
            gpus,
            minutes,
            account,
            queue)
        .text(trial, launcher, folder, repeats);
  }
}
