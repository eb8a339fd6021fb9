package rankine.cli.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.support.Text;

/** Finds ranks that miss the user's settings: Open MPI's mpirun sends none to other nodes. */
final class RankVariables {
  /** Without those of the Java bindings, which the launcher may set by what each node has. */
  private static final List<String> NAMES =
      List.of(
          "RANKINE_BLAS",
          "RANKINE_CACHE",
          "RANKINE_CALIPER",
          "RANKINE_HYPRE",
          "RANKINE_JAVA_OPTIONS",
          "RANKINE_METIS",
          "RANKINE_MPI",
          "RANKINE_SCALAPACK",
          "RANKINE_TRANSPORT_SECONDS",
          "RANKINE_VECTOR_API",
          "RANKINE_CUDA",
          "RANKINE_WAIT_SECONDS");

  private RankVariables() {}

  /** A warning if some ranks have a variable that others lack. Collective. */
  static Optional<String> mismatch(Communicator comm, Map<String, String> environment) {
    // One sum tells how many ranks have each.
    double[] holders = new double[NAMES.size()];
    for (int i = 0; i < holders.length; i++) {
      holders[i] = environment.getOrDefault(NAMES.get(i), "").isEmpty() ? 0 : 1;
    }
    comm.allReduce(holders, holders.length, Communicator.Reduction.SUM);
    List<String> uneven = new ArrayList<>();
    for (int i = 0; i < holders.length; i++) {
      if (holders[i] > 0 && holders[i] < comm.size()) {
        uneven.add(NAMES.get(i));
      }
    }
    String warning =
        "only some ranks have %s. Open MPI's mpirun passes a variable to other nodes only if told: add -x %s.";
    return uneven.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Text.format(warning, String.join(" and ", uneven), String.join(" -x ", uneven)));
  }
}
