package rankine.bench.scaling;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.support.Text;

/**
 * Batch scripts for Slurm and LSF. Each rank sees all GPUs of its node and takes the one with its
 * local rank: hiding the others would keep NCCL and MPI from copying between them directly.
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
    int perNode = Math.min(ranksPerNode, trial.ranks());
    List<String> lines = new ArrayList<>(List.of("#!/bin/bash"));
    (slurm ? slurmDirectives(trial, perNode) : lsfDirectives(trial, perNode))
        .forEach(directive -> lines.add((slurm ? "#SBATCH " : "#BSUB ") + directive));
    lines.addAll(
        List.of(
            "", "cd " + quote(Path.of("").toAbsolutePath().toString()) + " || exit", "status=0"));
    for (int repeat = 1; repeat <= repeats; repeat++) {
      lines.add("rm -f " + quote(trial.record(folder, repeat).toString()));
      lines.add(
          trial.line(launcher.orElse(launcher(perNode)), folder, repeat).stream()
                  .map(JobScript::quote)
                  .collect(Collectors.joining(" "))
              + " >"
              + quote(trial.log(folder, repeat).toString())
              + " 2>&1 || status=1");
    }
    lines.add("exit $status\n");
    return String.join("\n", lines);
  }

  private List<String> launcher(int perNode) {
    return Text.words(
        slurm
            ? "srun --mpi=pmix --cpu-bind=cores --cpus-per-task="
                + threads
                + (gpus ? " --gpu-bind=none" : "")
            : "mpirun --bind-to core --map-by ppr:" + perNode + ":node:PE=" + threads);
  }

  private List<String> slurmDirectives(Trial trial, int perNode) {
    return Stream.of(
            "--job-name=" + trial.name(),
            "--nodes=" + Math.ceilDiv(trial.ranks(), perNode),
            "--ntasks=" + trial.ranks(),
            "--ntasks-per-node=" + perNode,
            "--cpus-per-task=" + threads,
            gpus ? "--gpus-per-node=" + perNode : "",
            "--exclusive",
            "--time=" + minutes,
            given("--account=", account),
            given("--partition=", queue))
        .filter(directive -> !directive.isEmpty())
        .toList();
  }

  private List<String> lsfDirectives(Trial trial, int perNode) {
    return Stream.of(
            "-J " + trial.name(),
            "-o " + trial.name() + ".%J.out",
            "-n " + (long) trial.ranks() * threads,
            "-R \"span[ptile=" + (long) perNode * threads + "]\"",
            gpus ? "-gpu \"num=" + perNode + ":mode=shared:j_exclusive=yes\"" : "",
            "-x",
            "-W " + minutes,
            given("-P ", account),
            given("-q ", queue))
        .filter(directive -> !directive.isEmpty())
        .toList();
  }

  private static String given(String option, String value) {
    return value.isEmpty() ? "" : option + value;
  }
}
