package rankine.cli.verify;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.cli.solve.Result;
import rankine.hydro.Errors;
import rankine.support.Text;

/**
 * A row of Laghos's results that Rankine must reproduce.
 *
 * @param step the last step, unless it depends on the quadrature rule
 * @param dt the last step's dt, as the table has it, likewise
 * @param tolerance relative, on the energy norm
 * @param also error norms by name
 */
public record Baseline(
    String name,
    List<String> arguments,
    Optional<Long> step,
    Optional<BigDecimal> dt,
    double energyNorm,
    double tolerance,
    Map<String, Double> also) {
  private static final double VELOCITY_TOLERANCE = 1e-5;

  /**
   * Laghos's Sedov energy integral is off by up to 5e-5, which moves its density error this much.
   */
  private static final double DENSITY_TOLERANCE = 2e-4;

  static List<Baseline> table(String name) {
    List<Baseline> rows = new ArrayList<>();
    for (String[] cells : cells(name)) {
      Map<String, Double> also = new LinkedHashMap<>();
      for (String pair : Text.words(cells[6].equals("-") ? "" : cells[6])) {
        also.put(pair.split("=", 2)[0], Double.valueOf(pair.split("=", 2)[1]));
      }
      rows.add(
          new Baseline(
              cells[0],
              Text.words(cells[1]),
              compared(cells[2]).map(Long::valueOf),
              compared(cells[3]).map(BigDecimal::new),
              Double.parseDouble(cells[4]),
              Double.parseDouble(cells[5]),
              also));
    }
    return rows;
  }

  private static Optional<String> compared(String cell) {
    return cell.equals("-") ? Optional.empty() : Optional.of(cell);
  }

  /** The rows of data/reference/NAME.tsv, without the header. */
  static List<String[]> cells(String name) {
    return Text.resource(Baseline.class, "reference/" + name + ".tsv")
        .lines()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .toList();
  }

  /** What differs, in words; nothing if the result matches. */
  public List<String> differences(Result result) {
    List<String> differences = new ArrayList<>();
    if (step.isPresent() && result.clock().step() != step.get()) {
      differences.add("step " + result.clock().step() + " is not " + step.get());
    }
    // The last dt is what was left of the time, so it carries the round-off of all steps before.
    if (dt.isPresent()) {
      double last = dt.get().doubleValue();
      double allowed = Math.max(1e-7, dt.get().ulp().doubleValue() / last);
      compare(differences, "dt", result.clock().dt(), last, allowed);
    }
    compare(differences, "|e|", result.energyNorm(), energyNorm, tolerance);
    also.forEach(
        (key, expected) -> {
          boolean density = key.equals("density_L2");
          Errors.Norms norms =
              (density ? result.densityError() : result.velocityError()).orElseThrow();
          compare(
              differences,
              key,
              key.equals("Linf") ? norms.maximum() : key.equals("L1") ? norms.l1() : norms.l2(),
              expected,
              density ? DENSITY_TOLERANCE : VELOCITY_TOLERANCE);
        });
    return differences;
  }

  static void compare(
      List<String> differences, String what, double found, double expected, double tolerance) {
    double error = Math.abs(found / expected - 1);
    if (!(error <= tolerance)) {
      differences.add(
          Text.format(
              "%s = %.15e is not %.15e (off by %.1e, allowed %.0e)",
              what, found, expected, error, tolerance));
    }
  }
}
