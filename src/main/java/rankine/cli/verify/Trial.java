package rankine.cli.verify;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import rankine.cli.flags.Installation;
import rankine.support.Text;

/**
 * One row of the accuracy table while it runs: it runs cases, and collects figures with their
 * demands.
 */
final class Trial {
  /** What the steps promise under the default settings. */
  private static final double MOST_DRIFT = 1e-4;

  /** Begins the name of a case under meshes. */
  static final String SHIPPED = "../../meshes/";

  private final Function<List<String>, Outcome> runner;
  private final List<Figure> figures = new ArrayList<>();
  private double drift;

  /** A figure, and the range in which it must lie. */
  record Figure(String name, double value, double least, double most) {
    boolean isMet() {
      return value >= least && value <= most;
    }

    String text() {
      String demand =
          Double.isInfinite(least)
              ? Text.format("under %.4g", most)
              : Double.isInfinite(most)
                  ? Text.format("over %.4g", least)
                  : Text.format("from %.5g to %.5g", least, most);
      return Text.format("%s is %.5g, and must be %s", name, value, demand);
    }
  }

  /** The runner takes a command line. */
  Trial(Function<List<String>, Outcome> runner) {
    this.runner = runner;
  }

  /** Runs the case of that name under data/cases, with these flags. */
  Outcome run(String name, String flags) {
    Path file = Installation.home().resolve("data/cases/" + name + ".toml");
    List<String> line = new ArrayList<>(List.of("--case", file.toString()));
    line.addAll(Text.words(flags));
    Outcome outcome = runner.apply(line);
    drift = Math.max(drift, outcome.drift());
    return outcome;
  }

  Outcome run(String name) {
    return run(name, "");
  }

  void under(String name, double value, double most) {
    between(name, value, Double.NEGATIVE_INFINITY, most);
  }

  void over(String name, double value, double least) {
    between(name, value, least, Double.POSITIVE_INFINITY);
  }

  void near(String name, double value, double exact, double distance) {
    between(name, value, exact - distance, exact + distance);
  }

  /** Within a share of the exact value. */
  void within(String name, double value, double exact, double share) {
    near(name, value, exact, share * exact);
  }

  void between(String name, double value, double least, double most) {
    figures.add(new Figure(name, value, least, most));
  }

  /** With the worst drift of energy in its runs. */
  List<Figure> figures() {
    Figure kept = new Figure("the energy's drift", drift, Double.NEGATIVE_INFINITY, MOST_DRIFT);
    return Stream.concat(figures.stream(), Stream.of(kept)).toList();
  }
}
