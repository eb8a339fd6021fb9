package rankine.bench.scaling;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A run of the solver in what Rankine or Laghos printed. The table of -f is read where it has a
 * figure; without it, or in an older Laghos's shorter one, the lines above it give the same.
 */
final class SolverLog {

  /** A kernel's label in a log, with the columns of its time and its rate. */
  private record Kernel(String label, String time, String rate) {}

  private static final List<Kernel> KERNELS =
      List.of(
          new Kernel("CG \\(H1\\)", "T1", "FOM1"),
          new Kernel("Forces", "T2", "FOM2"),
          new Kernel("UpdateQuadData", "T3", "FOM3"),
          new Kernel("Major kernels", "TT", Measurement.FOM));

  private final Log log;
  private final SolverOptions options;
  private final Map<String, String> table = new HashMap<>();
  private final Map<String, Double> figures = new HashMap<>();

  SolverLog(Log log) {
    this.log = log;
    options =
        new SolverOptions(
            name ->
                log.find("^ +--" + name + "( .*|)$")
                    .map(
                        value ->
                            value.isBlank() ? "true" : value.strip().replaceAll("^'(.*)'$", "$1")));
    List<String> names = cells("^\\|( *Ranks *\\|.*)");
    // Under mpirun, a line of standard error may come between the two.
    List<String> values = names.isEmpty() ? names : cells("^\\|( *\\d+ *\\|.*\\|)");
    for (int i = 0; i < Math.min(names.size(), values.size()); i++) {
      table.put(names.get(i), values.get(i));
    }
  }

  private List<String> cells(String pattern) {
    return log.find(pattern).stream()
        .flatMap(row -> Arrays.stream(row.split("\\|", -1)))
        .map(String::strip)
        .toList();
  }

  Measurement measurement() {
    String value = "[^:\\n]*: *(\\S+)";
    for (Kernel kernel : KERNELS) {
      take(kernel.time(), "^" + kernel.label() + " total time" + value);
      take(kernel.rate(), "^" + kernel.label() + " (?:total )?rate" + value);
    }
    take(Measurement.ENERGY, "^CG \\(L2\\) total time" + value);
    for (String name : Measurement.MERITS) {
      // The table's three decimals can round a small figure to 0.
      Optional.ofNullable(table.get(name))
          .map(Double::valueOf)
          .ifPresent(cell -> figures.merge(name, cell, (line, _) -> cell == 0 ? line : cell));
    }
    figures.computeIfAbsent("FOM0", _ -> figure("FOM2") * figure("T2") / figure("TT"));
    take(Measurement.SETUP, "^Set-up took (\\S+) s");
    take(Measurement.TIME, "the time loop (\\S+) s");
    for (String timer : List.of("T1", "T2", "T3", "TT", Measurement.ENERGY)) {
      take(
          Measurement.mean(timer),
          "^Seconds over the ranks.* " + timer.substring(0, 2) + " [\\d.]+/([\\d.]+)/");
    }
    long zones = count("Zones", "^In all: (\\d+) zones").orElseGet(() -> zones(dimension()));
    long points =
        cell("QP")
            .or(() -> log.find("^In all: .*, (\\d+) quad").map(all -> Long.parseLong(all) / zones))
            .orElseGet(this::pointsPerZone);
    boolean partial =
        options.values().apply("full-assembly").isEmpty()
            && !log.text().contains("Switching to FA");
    return new Measurement(
        options.program(),
        options.setting(points, partial, log.find("^Checksum of the mesh and case files: (\\w+)")),
        cell("Ranks").map(Math::toIntExact).or(log::ranks).orElseGet(() -> ranks(zones)),
        log.threads(),
        zones,
        figures);
  }

  private void take(String name, String pattern) {
    log.find(pattern)
        .filter(value -> !value.matches("-?(nan|inf)"))
        .ifPresent(value -> figures.put(name, Double.valueOf(value)));
  }

  private double figure(String name) {
    return Optional.ofNullable(figures.get(name))
        .orElseThrow(() -> new IllegalArgumentException("it has no figures of merit"));
  }

  private Optional<Long> cell(String column) {
    return Optional.ofNullable(table.get(column)).map(Long::valueOf);
  }

  private Optional<Long> count(String column, String pattern) {
    return cell(column).or(() -> log.find(pattern).map(Long::valueOf));
  }

  private long required(String pattern, String what) {
    return log.find(pattern)
        .map(Long::valueOf)
        .orElseThrow(() -> new IllegalArgumentException("it has no " + what));
  }

  private long zones(int dimension) {
    int levels =
        log.find("^Par refine: +(\\d+)")
            .map(Integer::valueOf)
            .orElse(options.number("refine-parallel", 0));
    return required("^Number of zones in the serial mesh: (\\d+)", "count of zones")
        << (dimension * levels);
  }

  /** A box's is an option. A file's is the one in which its zones have the energy dofs printed. */
  private int dimension() {
    long dofs = required("^Number of specific internal energy dofs: (\\d+)", "count of dofs");
    int side = options.number("order-thermo", 1) + 1;
    int[] fitting =
        IntStream.rangeClosed(1, 3)
            .filter(d -> !options.generatesBox() || d == options.number("dimension", d))
            .filter(d -> zones(d) * Math.powExact(side, d) == dofs)
            .toArray();
    if (fitting.length != 1) {
      throw new IllegalArgumentException(
          "without the table of -f, it does not tell the kind of its zones");
    }
    return fitting[0];
  }

  private long pointsPerZone() {
    int order = options.number("order-intrule", -1);
    int usual = 3 * options.number("order-kinematic", 2) + options.number("order-thermo", 1) - 1;
    return Math.powExact((order > 0 ? order : usual) / 2 + 1, dimension());
  }

  /** One rank has the fewest zones and one the most, which mostly leaves one count of ranks. */
  private int ranks(long zones) {
    long fewest = required("^Zones min/max: (\\d+)", "zones of a rank");
    long most = required("^Zones min/max: \\d+ (\\d+)", "zones of a rank");
    long least = 1 + Math.ceilDiv(zones - fewest, most);
    if (fewest == 0 || least != 1 + (zones - most) / fewest) {
      throw new IllegalArgumentException(
          "without the table of -f, it does not tell its count of ranks");
    }
    return Math.toIntExact(least);
  }
}
