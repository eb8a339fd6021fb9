package rankine.bench.scaling;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The runs in what Rankine or Laghos printed. A solver's log may hold several. */
final class LogRuns {
  private static final String OPTIONS = "Options used:";

  private final Log log;
  private final Map<String, Double> figures = new HashMap<>();

  private LogRuns(Log log) {
    this.log = log;
  }

  static List<Measurement> read(String text) {
    if (!text.contains(OPTIONS)) {
      return List.of(new LogRuns(new Log(text)).study());
    }
    return Arrays.stream(text.split(OPTIONS, -1))
        .skip(1)
        .map(run -> new SolverLog(new Log(run)).measurement())
        .toList();
  }

  private Measurement study() {
    figures.put(Measurement.GFLOPS, Double.valueOf(log.required("^Rate: (\\S+) GFLOP/s", "rate")));
    double milliseconds = Double.parseDouble(log.required("^Time.*median ([\\d.]+),", "time"));
    figures.put(Measurement.TIME, 1e-3 * milliseconds);
    log.find("^Communication alone.*median ([\\d.]+),")
        .ifPresent(
            time ->
                figures.put(
                    Measurement.COMMUNICATION, 100 * Double.parseDouble(time) / milliseconds));
    String device = log.required("^Device configuration: (\\w+)", "device") + " ";
    if (log.find("^(Matrix): ").isPresent()) {
      return spmv(device);
    }
    return log.find("^(Lattice): ").isPresent() ? dslash(device) : gemm(device);
  }

  private Measurement spmv(String device) {
    String kind =
        log.find("^Matrix: (\\d+)-point stencil").map(points -> points + "pt").orElse("file");
    return measurement(
        "spmv",
        StudySettings.spmv(
            device + kind + (log.text().contains("product by HYPRE") ? " hypre" : ""),
            kind.equals("file") ? log.required("^Matrix: (.*); \\d+ rows", "matrix") : ""),
        extents("^Matrix: .*; (\\d+) rows"));
  }

  private Measurement dslash(String device) {
    String lattice = extents("^Lattice: ([\\d x]+) in all");
    return measurement(
        "dslash",
        StudySettings.dslash(
            device + log.required("; (\\w+) precision", "precision"),
            lattice,
            extents("; process grid ([\\d x]+);"),
            log.find("; halos in (.*) by transport").orElse("").replace(", ", "")),
        lattice);
  }

  private Measurement gemm(String device) {
    String backend =
        log.text().contains("Local products: ScaLAPACK")
            ? " scalapack"
            : log.text().contains("one bare call") ? " cublas" : "";
    String shape = extents("^Product: m x n x k = ([\\d x]+),");
    return measurement(
        "gemm",
        StudySettings.gemm(
            device + log.required("^Product: .*, (\\w+), alpha", "product") + backend,
            shape,
            log.required("^Product: .*, ([NT]{2}), ", "product"),
            Double.parseDouble(log.required("^Product: .*, beta (\\S+);", "product")),
            log.find("^Plan: (\\S+);").orElse(""),
            log.find("^Layout: (block-cyclic.* grid)").orElse("")),
        shape);
  }

  private String extents(String pattern) {
    return log.required(pattern, "size").replace(" ", "");
  }

  private Measurement measurement(String program, String setting, String extents) {
    int ranks =
        log.ranks().orElseThrow(() -> new IllegalArgumentException("it has no count of ranks"));
    return new Measurement(
        program, setting, ranks, log.threads(), StudySettings.volume(extents), figures);
  }
}
