package rankine.bench.scaling;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The runs in what Rankine or Laghos printed. A solver's log may hold several. */
final class LogRuns {
  private static final String OPTIONS = "Options used:";

  private final String log;
  private final Map<String, Double> figures = new HashMap<>();

  private LogRuns(String log) {
    this.log = log;
  }

  static List<Measurement> read(String text) {
    if (!text.contains(OPTIONS)) {
      return List.of(new LogRuns(text).study());
    }
    return Arrays.stream(text.split(OPTIONS, -1))
        .skip(1)
        .map(run -> new LogRuns(run).solver())
        .toList();
  }

  private Measurement solver() {
    List<String> names = cells(required("^\\|( *Ranks *\\|.*)", "table of figures of merit"));
    List<String> values = cells(required("^\\| *Ranks *\\|.*\\R\\|(.*\\|)", "figures of merit"));
    Function<String, String> cell =
        name -> {
          int at = names.indexOf(name);
          if (at < 0 || at >= values.size()) {
            throw new IllegalArgumentException("its table has no " + name);
          }
          return values.get(at);
        };
    Measurement.MERITS.forEach(name -> figures.put(name, Double.valueOf(cell.apply(name))));
    take(Measurement.SETUP, "^Set-up took (\\S+) s", 1);
    take(Measurement.TIME, "the time loop (\\S+) s", 1);
    String setting =
        Measurement.solverSetting(
            option("device"),
            option("problem"),
            option("order-kinematic"),
            option("order-thermo"),
            cell.apply("QP"),
            !log.contains(" --full-assembly"));
    // Only Rankine has --solver.
    String program =
        find("^ +--solver (\\S+)").map(Measurement::solverProgram).orElse(Measurement.LAGHOS);
    return new Measurement(
        program,
        setting,
        Integer.parseInt(cell.apply("Ranks")),
        threads(),
        Long.parseLong(cell.apply("Zones")),
        figures);
  }

  private Measurement study() {
    figures.put(Measurement.GFLOPS, Double.valueOf(required("^Rate: (\\S+) GFLOP/s", "rate")));
    double milliseconds = Double.parseDouble(required("^Time.*median ([\\d.]+),", "time"));
    figures.put(Measurement.TIME, 1e-3 * milliseconds);
    take(Measurement.COMMUNICATION, "^Communication alone.*median ([\\d.]+),", 100 / milliseconds);
    if (find("^(Matrix): ").isPresent()) {
      return study(
          "spmv",
          find("^Matrix: (\\d+)-point stencil").map(points -> points + "pt").orElse("file")
              + (log.contains("product by HYPRE") ? " hypre" : ""),
          "^Matrix: .*; (\\d+) rows");
    }
    if (find("^(Lattice): ").isPresent()) {
      return study(
          "dslash", required("; (\\w+) precision", "precision"), "^Lattice: ([\\d x]+) in all");
    }
    String backend =
        log.contains("Local products: ScaLAPACK")
            ? " scalapack"
            : log.contains("one bare call") ? " cublas" : "";
    return study(
        "gemm",
        required("^Product: .*, (\\w+), alpha", "product") + backend,
        "^Product: m x n x k = ([\\d x]+),");
  }

  private Measurement study(String program, String variant, String extents) {
    long size =
        Arrays.stream(required(extents, "size").split("x", -1))
            .mapToLong(extent -> Long.parseLong(extent.strip()))
            .reduce(1, Math::multiplyExact);
    String device = required("^Device configuration: (\\w+)", "device");
    return new Measurement(
        program,
        device + " " + variant,
        Integer.parseInt(required("^In use: (\\d+) rank", "count of ranks")),
        threads(),
        size,
        figures);
  }

  private int threads() {
    return find("^In use: .*, (\\d+) threads? in all")
        .map(
            all ->
                Math.ceilDiv(
                    Integer.parseInt(all),
                    Integer.parseInt(required("^In use: (\\d+) rank", "count of ranks"))))
        .orElse(1);
  }

  private static List<String> cells(String row) {
    return Arrays.stream(row.split("\\|", -1)).map(String::strip).toList();
  }

  private void take(String column, String pattern, double factor) {
    find(pattern).ifPresent(value -> figures.put(column, factor * Double.parseDouble(value)));
  }

  private String option(String name) {
    return required("^ +--" + name + " (\\S+)", "--" + name);
  }

  private String required(String pattern, String what) {
    return find(pattern).orElseThrow(() -> new IllegalArgumentException("it has no " + what));
  }

  private Optional<String> find(String pattern) {
    return Pattern.compile(pattern, Pattern.MULTILINE)
        .matcher(log)
        .results()
        .findFirst()
        .map(match -> match.group(1));
  }
}
