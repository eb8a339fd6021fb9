package rankine.bench.scaling;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One run.
 *
 * @param program Rankine or Laghos for the solver; else spmv, dslash or gemm
 * @param setting what else must agree for two runs to be compared
 * @param threads on each rank
 * @param size over all ranks: zones, rows, sites or multiplications
 * @param figures by column; one that the run does not tell is absent
 */
public record Measurement(
    String program,
    String setting,
    int ranks,
    int threads,
    long size,
    Map<String, Double> figures) {
  static final String LAGHOS = "Laghos";
  static final String RANKINE = "Rankine";
  static final String FOM = "FOM";
  static final String GFLOPS = "GFLOP/s";
  static final String SETUP = "Set-up s";
  static final String TIME = "Time s";
  static final String COMMUNICATION = "Comm %";
  static final String NODES = "Nodes";

  /** Seconds in halos, as the mean over the ranks. */
  static final String HALOS = "Halos s";

  /** Seconds in sums over the ranks, as their mean. */
  static final String SUMS = "Sums s";

  /** Seconds in the energy solve, which Laghos's table leaves out. */
  static final String ENERGY = "L2 s";

  /** Laghos's columns, in its order. */
  static final List<String> MERITS =
      List.of("FOM0", "FOM1", "T1", "FOM2", "T2", "FOM3", "T3", FOM, "TT");

  /** Refuses a run that has no rate to compare. */
  public Measurement {
    double rate = figures.getOrDefault(FOM, figures.getOrDefault(GFLOPS, 0.0));
    if (ranks < 1 || size < 1 || !(rate > 0 && Double.isFinite(rate))) {
      throw new IllegalArgumentException("its ranks, size and rate are not all above 0");
    }
  }

  static String deviceName(String device) {
    return device.matches(".*(cuda|gpu)") ? "cuda" : device.matches(".*(cpu|omp)") ? "cpu" : device;
  }

  /** The name of a timer's figure as the mean over the ranks, where its own is the slowest's. */
  static String mean(String timer) {
    return timer + " mean";
  }

  String rateName() {
    return figures.containsKey(FOM) ? FOM : GFLOPS;
  }

  double rate() {
    return Objects.requireNonNull(figures.get(rateName()));
  }

  String label() {
    return program + " " + setting + (threads > 1 ? ", " + threads + " threads" : "");
  }
}
