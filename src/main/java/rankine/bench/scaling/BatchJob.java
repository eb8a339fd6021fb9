package rankine.bench.scaling;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.support.Text;

/**
 * The batch scripts of a study. Each rank sees all GPUs of its node and takes the one with its
 * local rank: hiding the others would keep NCCL and MPI from copying between them directly.
 *
 * @param account empty for the site's default, as is the queue; both pass {@link
 *     ShellWords#isPlain}
 */
public record BatchJob(
    Scheduler scheduler,
    int ranksPerNode,
    int threads,
    boolean gpus,
    int minutes,
    String account,
    String queue) {
  /**
   * Chooses srun's --mpi when the job runs, as the modules are loaded then. Open MPI needs PMIx,
   * the usual build of MPICH refuses it, and a Cray's default suits its own MPI.
   */
  private static final List<String> SRUN_WIRING =
      List.of(
          "if [[ -z $SLURM_MPI_TYPE$CRAY_MPICH_DIR ]]; then",
          "  export SLURM_MPI_TYPE=pmix",
          "  if mpirun --version 2>&1 | grep -q HYDRA; then SLURM_MPI_TYPE=pmi2; fi",
          "fi");

  /**
   * The script of a trial, which changes to that directory and writes its records into the folder.
   * It goes on after a failed repeat.
   */
  public String text(
      Trial trial, Optional<List<String>> launcher, Path directory, Path folder, int repeats) {
    int perNode = Math.min(ranksPerNode, trial.ranks());
    List<String> start = launcher.orElse(launcher(trial, perNode));
    List<String> lines = new ArrayList<>(List.of("#!/bin/bash"));
    directives(trial, perNode)
        .filter(option -> !option.isEmpty())
        .forEach(option -> lines.add(scheduler.prefix + option));
    lines.addAll(
        List.of("", "cd " + ShellWords.quote(directory.toString()) + " || exit", "status=0"));
    if (Mpirun.isNamedBy(start)) {
      lines.addAll(Mpirun.forwardingInBash(start.getFirst()));
    } else if (scheduler == Scheduler.SLURM && launcher.isEmpty()) {
      lines.addAll(SRUN_WIRING);
    }
    for (int repeat = 1; repeat <= repeats; repeat++) {
      lines.add("rm -f " + ShellWords.quote(trial.record(folder, repeat).toString()));
      List<String> words =
          trial.line(start, folder, repeat).stream()
              .map(ShellWords::quote)
              .collect(Collectors.toCollection(ArrayList::new));
      if (Mpirun.isNamedBy(start)) {
        words.add(1, "\"${forward[@]}\"");
      }
      lines.add(
          String.join(" ", words)
              + " >"
              + ShellWords.quote(trial.log(folder, repeat).toString())
              + " 2>&1 || status=1");
    }
    lines.add("exit $status\n");
    return String.join("\n", lines);
  }

  private List<String> launcher(Trial trial, int perNode) {
    return Text.words(
        switch (scheduler) {
          case SLURM ->
              "srun --cpu-bind=cores --cpus-per-task=" + threads + (gpus ? " --gpu-bind=none" : "");
          case LSF -> "mpirun --bind-to core --map-by ppr:" + perNode + ":node:PE=" + threads;
          // Flux shows a task all the job's GPUs on its node unless told otherwise.
          case FLUX ->
              "flux run -o cpu-affinity=per-task --nodes="
                  + nodes(trial)
                  + " --cores-per-task="
                  + threads
                  + (gpus ? " --gpus-per-task=1" : "");
        });
  }

  private Stream<String> directives(Trial trial, int perNode) {
    return switch (scheduler) {
      case SLURM ->
          Stream.of(
              "--job-name=" + trial.name(),
              "--nodes=" + nodes(trial),
              "--ntasks=" + trial.ranks(),
              "--ntasks-per-node=" + perNode,
              "--cpus-per-task=" + threads,
              gpus ? "--gpus-per-node=" + perNode : "",
              "--exclusive",
              // Whole nodes come with all their cores, but with only the default share of memory.
              "--mem=0",
              "--time=" + minutes,
              given("--account=", account),
              given("--partition=", queue));
      case LSF ->
          Stream.of(
              "-J " + trial.name(),
              "-o " + trial.name() + ".%J.out",
              "-n " + (long) trial.ranks() * threads,
              "-R \"span[ptile=" + (long) perNode * threads + "]\"",
              gpus ? "-gpu \"num=" + perNode + ":mode=shared:j_exclusive=yes\"" : "",
              "-x",
              "-W " + minutes,
              given("-P ", account),
              given("-q ", queue));
      case FLUX ->
          Stream.of(
              "--job-name=" + trial.name(),
              "--nodes=" + nodes(trial),
              "--exclusive",
              "--time-limit=" + minutes + "m",
              given("--bank=", account),
              given("--queue=", queue));
    };
  }

  private int nodes(Trial trial) {
    return Math.ceilDiv(trial.ranks(), ranksPerNode);
  }

  private static String given(String option, String value) {
    return value.isEmpty() ? "" : option + value;
  }
}
