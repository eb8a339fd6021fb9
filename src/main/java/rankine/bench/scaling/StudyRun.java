package rankine.bench.scaling;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A saved run of spmv, dslash or gemm, from a log or a record alike. */
record StudyRun(Function<Fact, Optional<String>> facts) {
  /** What such a run tells: its path in a record, and its pattern in a log. */
  enum Fact {
    RATE("rates.gflops", "^Rate: (\\S+) GFLOP/s"),
    TIME("seconds.median", "^Time.*median ([\\d.]+),"),
    COMMUNICATION("communication_seconds.median", "^Communication alone.*median ([\\d.]+),"),
    DEVICE("options.device", "^Device configuration: (\\w+)"),
    MATRIX("matrix.source", "^Matrix: (.*); \\d+ rows"),
    ROWS("matrix.rows", "^Matrix: .*; (\\d+) rows"),
    LIBRARY("matrix.library", "; product by (.*)"),
    LATTICE("lattice.global", "^Lattice: ([\\d x]+) in all"),
    GRID("lattice.grid", "; process grid ([\\d x]+);"),
    HALOS("lattice.halos", "; halos in (.*) by transport"),
    PRECISION("options.prec", "; (\\w+) precision"),
    M("problem.m", "^Product: m x n x k = (\\d+)"),
    N("problem.n", "^Product: .* = \\d+ x (\\d+)"),
    K("problem.k", "^Product: .* x (\\d+),"),
    TYPE("options.type", "^Product: .*, (\\w+), alpha"),
    TRANSPOSE("options.transpose", "^Product: .*, ([NT]{2}), "),
    BETA("options.beta", "^Product: .*, beta (\\S+);"),
    KERNEL("kernel.name", "^Local products: (.*)"),
    PLAN("plan.strategy", "^Plan: (\\S+);"),
    LAYOUT("plan.layout|layout", "^Layout: (block-cyclic.* grid)");

    final String path;
    final String pattern;

    Fact(String path, String pattern) {
      this.path = path;
      this.pattern = pattern;
    }
  }

  private String required(Fact fact) {
    String name = fact.name().toLowerCase(Locale.ROOT);
    return facts.apply(fact).orElseThrow(() -> new IllegalArgumentException("it has no " + name));
  }

  private String orEmpty(Fact fact) {
    return facts.apply(fact).orElse("");
  }

  /** As in 4x4x8. */
  private String extents(Fact... parts) {
    return Arrays.stream(parts)
        .map(this::required)
        .collect(Collectors.joining(" "))
        .replaceAll("\\D+", "x");
  }

  /**
   * The rate, the time and its share in communication.
   *
   * @param unit of the times, in seconds
   */
  Map<String, Double> figures(double unit) {
    Map<String, Double> figures = new HashMap<>();
    figures.put(Measurement.GFLOPS, Double.valueOf(required(Fact.RATE)));
    double time = Double.parseDouble(required(Fact.TIME));
    figures.put(Measurement.TIME, unit * time);
    facts
        .apply(Fact.COMMUNICATION)
        .ifPresent(
            alone ->
                figures.put(Measurement.COMMUNICATION, 100 * Double.parseDouble(alone) / time));
    return figures;
  }

  Measurement measurement(int ranks, int threads, Map<String, Double> figures) {
    String device = Measurement.deviceName(required(Fact.DEVICE)) + " ";
    if (facts.apply(Fact.MATRIX).isPresent()) {
      return new Measurement(
          "spmv", spmv(device).text(), ranks, threads, volume(Fact.ROWS), figures);
    }
    return facts.apply(Fact.LATTICE).isPresent()
        ? new Measurement(
            "dslash", dslash(device).text(), ranks, threads, volume(Fact.LATTICE), figures)
        : new Measurement(
            "gemm", gemm(device).text(), ranks, threads, volume(Fact.M, Fact.N, Fact.K), figures);
  }

  private long volume(Fact... parts) {
    return Arrays.stream(extents(parts).split("x", -1))
        .mapToLong(Long::parseLong)
        .reduce(1, Math::multiplyExact);
  }

  private StudySetting spmv(String device) {
    String source = required(Fact.MATRIX);
    String backend = orEmpty(Fact.LIBRARY).startsWith("HYPRE") ? " hypre" : "";
    return source.matches("\\d+-point stencil on [\\d x]+")
        ? StudySetting.named(device + source.replaceFirst("-.*", "pt") + backend)
        : StudySetting.named(device + "file" + backend)
            .with("matrix", StudySetting.fileName(source));
  }

  private StudySetting dslash(String device) {
    return StudySetting.named(device + required(Fact.PRECISION))
        .with("lattice", extents(Fact.LATTICE))
        .with("grid", extents(Fact.GRID))
        .with("halos", orEmpty(Fact.HALOS).replaceAll("\\W", ""), "");
  }

  private StudySetting gemm(String device) {
    String kernel = orEmpty(Fact.KERNEL);
    String backend =
        kernel.startsWith("ScaLAPACK")
            ? " scalapack"
            : kernel.endsWith("one bare call") ? " cublas" : "";
    StudySetting setting =
        StudySetting.named(device + required(Fact.TYPE) + backend)
            .with("shape", extents(Fact.M, Fact.N, Fact.K))
            .with("transpose", required(Fact.TRANSPOSE).replace('C', 'T'), "NN")
            .with("beta", Double.valueOf(required(Fact.BETA)).toString(), "0.0")
            .with("plan", orEmpty(Fact.PLAN), "");
    String layout = orEmpty(Fact.LAYOUT);
    return layout.startsWith("block-cyclic")
        ? setting
            .with("layout", "block-cyclic")
            .with("blocks", layout.replaceFirst("^\\D*", "").replace(" x ", "x"))
        : setting;
  }
}
