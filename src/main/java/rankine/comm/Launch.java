package rankine.comm;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.support.BadInputException;

/**
 * What a parallel launcher's environment says about this process, before any MPI is loaded.
 *
 * @param launcher the launcher's name, for messages
 * @param size the number of processes, or 0 if the launcher does not tell
 */
public record Launch(String launcher, int rank, int size) {
  /** The launcher that started this process as one of several, if any did. */
  public static Optional<Launch> detect(Map<String, String> environment) {
    // SLURM_NTASKS is set in a batch script too; the step's count is set only under srun.
    String[][] launchers = {
      {"mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
      {"mpiexec", "PMI_RANK", "PMI_SIZE"},
      {"jsrun", "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"}
    };
    for (String[] names : launchers) {
      int size = number(environment.get(names[2]));
      if (size > 0) {
        Launch launch = new Launch(names[0], number(environment.get(names[1])), size);
        return size == 1 ? Optional.empty() : Optional.of(launch);
      }
    }
    return Optional.ofNullable(environment.get("PMIX_RANK"))
        .map(rank -> new Launch("a PMIx launcher", number(rank), 0));
  }

  /** Refuses a start after which Open MPI would abort on every rank, with no word of the remedy. */
  void checkWiring(Map<String, String> environment) {
    if (launcher.equals("srun")
        && environment.keySet().stream().noneMatch(name -> name.startsWith("PMI"))) {
      throw new BadInputException(
          "srun started "
              + size
              + " tasks with no way for MPI to join them. Add --mpi=pmix (srun --mpi=list shows the choices), or use mpirun.");
    }
  }

  private static int number(@Nullable String text) {
    return text != null && text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }
}
