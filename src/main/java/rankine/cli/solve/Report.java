package rankine.cli.solve;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.cli.machine.MemoryUse;
import rankine.cli.print.Console;
import rankine.hydro.Clock;
import rankine.hydro.FiguresOfMerit;
import rankine.hydro.MemoryEstimate;
import rankine.hydro.OverRanks;
import rankine.hydro.RemapFigures;
import rankine.hydro.Sizes;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.support.Text;

/** The printed lines. Those that Laghos has keep its wording, for the sake of log parsers. */
record Report(Console out) {
  /** A case that ends before this time would show too few digits in Laghos's format. */
  private static final double BRIEF = 0.01;

  private static final double LONG = 1e6;

  /** A step below this has fewer than three digits in Laghos's format. */
  private static final double SHORT_STEP = 1e-4;

  /** A case whose settings let its energy drift by this share gets a warning. */
  private static final double GROSS_DRIFT = 2e-3;

  void options(Job job) {
    Options options = job.inEffect();
    List<Setting<?>> flags = new ArrayList<>(CaseOptions.applicable(options));
    out.sayAsLaghos("Options used:");
    if (Flags.imitatesLaghos(options)) {
      LaghosLayout.options(job).forEach(out::sayAsLaghos);
      flags.removeAll(LaghosLayout.FLAGS);
      out.say("Rankine's own options:");
    }
    for (Setting<?> flag : flags) {
      String text = options.text(flag);
      optionLine(flag, flag.equals(Flags.SLABS) ? "'" + text + "'" : text).ifPresent(out::say);
    }
    job.contentText().ifPresent(sum -> out.say("Checksum of the mesh and case files: " + sum));
  }

  /** One line whatever the value; none for an empty value, or a switch with no name for off. */
  static Optional<String> optionLine(Setting<?> flag, String text) {
    List<String> names =
        flag.isSwitch() && !Boolean.parseBoolean(text) ? flag.negations() : flag.names();
    String value = flag.isSwitch() ? "" : " " + text.replace("\n", "\\n").replace("\r", "\\r");
    return names.isEmpty() || text.isEmpty()
        ? Optional.empty()
        : Optional.of("   " + names.getLast() + value);
  }

  void serialZones(Job job) {
    if (Flags.imitatesLaghos(job.options())) {
      LaghosLayout.mesh(job).forEach(out::sayAsLaghos);
    }
    out.sayAsLaghos("Number of zones in the serial mesh: " + job.mesh().serialZones());
  }

  void dofs(Sizes sizes) {
    out.sayAsLaghos("Number of kinematic (position, velocity) dofs: " + sizes.kinematicDofs());
    out.sayAsLaghos("Number of specific internal energy dofs: " + sizes.energyDofs());
    out.say("In all: " + sizes.zones() + " zones, " + sizes.points() + " quadrature points");
  }

  void memoryEstimate(Job job) {
    MemoryEstimate estimate = job.memory(job.ranks());
    out.say(
        "Memory per rank, estimated: host %s%s",
        Text.bytes(estimate.host()),
        Flags.usesGpu(job.options())
            ? ", device " + Text.bytes(estimate.device() + MemoryEstimate.DEVICE_CONTEXT)
            : "");
  }

  void step(Job job, Clock clock, double energyNorm, Optional<MemoryUse> memory) {
    double end = job.settings().stepping().finalTime();
    boolean exponents =
        job.settings().problem().isCase()
            && (end < BRIEF || end >= LONG || clock.dt() < SHORT_STEP);
    out.sayAsLaghos(
        Text.format(
                exponents
                    ? "step %5d,\tt = %.4e,\tdt = %.4e,\t|e| = %.10e"
                    : "step %5d,\tt = %5.4f,\tdt = %5.6f,\t|e| = %.10e",
                clock.step(),
                clock.time(),
                clock.dt(),
                energyNorm)
            + memory.map(use -> ", mem: " + use.text()).orElse(""));
  }

  void result(Job job, Result result) {
    if (result.slowedByCompiler()) {
      out.note(
          "the JVM was still compiling during the time loop, which lowers the rates. Run longer, or raise --warmup.");
    }
    FiguresOfMerit figures = result.figures();
    rate(
        "CG (H1) total time",
        "CG (H1) rate (megadofs x cg_iterations / second)",
        figures.velocitySolve());
    rate(
        "CG (L2) total time",
        "CG (L2) rate (megadofs x cg_iterations / second)",
        figures.energySolve());
    rate("Forces total time", "Forces rate (megadofs x timesteps / second)", figures.forces());
    rate(
        "UpdateQuadData total time",
        "UpdateQuadData rate (megaquads x timesteps / second)",
        figures.update());
    rate(
        "Major kernels total time (seconds)",
        "Major kernels total rate (megadofs x time steps / second)",
        figures.major());
    result.remaps().ifPresent(remaps -> remaps(job, remaps));
    if (job.options().get(Flags.FOM)) {
      table(job, figures);
    }
    out.sayAsLaghos("");
    energy(job, result);
    if (job.options().get(Flags.MEMORY)) {
      out.sayAsLaghos("Maximum memory resident set size: " + result.peakMemory().text());
    }
    result
        .velocityError()
        .ifPresent(
            norms -> {
              out.sayAsLaghos("L_inf  error: %.2e", norms.maximum());
              out.sayAsLaghos("L_1    error: %.2e", norms.l1());
              out.sayAsLaghos("L_2    error: %.2e", norms.l2());
            });
    result.densityError().ifPresent(norms -> out.sayAsLaghos("Density L2 error: %.2e", norms.l2()));
    result
        .exact()
        .forEach(
            (quantity, norms) ->
                out.say(
                    "Error of the %s: L1 %.4e, L2 %.4e, greatest %.4e",
                    quantity, norms.l1(), norms.l2(), norms.maximum()));
    out.say(
        "Set-up took %.2f s and the time loop %.2f s. Rates are totals over %s.",
        result.setupSeconds(), result.loopSeconds(), Text.count(job.ranks(), "rank"));
    if (job.ranks() > 1) {
      timers(figures.timers());
    }
    departures(job);
  }

  private void energy(Job job, Result result) {
    result
        .work()
        .ifPresent(
            work ->
                out.say(
                    "Energy: %.10e at first, %.10e at last; work of boundaries %.10e, of gravity %.10e%s",
                    result.initialEnergy(),
                    result.finalEnergy(),
                    work.boundaries(),
                    work.gravity(),
                    job.settings().problem().sources().heating().isEmpty()
                        ? ""
                        : Text.format("; heating %.10e", work.heating())));
    out.sayAsLaghos("Energy  diff: %.2e", result.energyDifference());
    double drift =
        result.energyDifference()
            / Math.max(Math.abs(result.initialEnergy()), Math.abs(result.finalEnergy()));
    if (job.settings().problem().isCase() && drift > GROSS_DRIFT) {
      out.warn(
          "the energy has drifted by %.2g%% of itself. Take the default scheme, viscosity and -cgt, which keep it.",
          100 * drift);
    }
  }

  private void departures(Job job) {
    // Nobody compares a case with Laghos.
    if (job.settings().problem().isCase()) {
      return;
    }
    String other = "Not comparable with Laghos: %s does other work in the velocity solve.";
    otherSolver(job).ifPresent(solver -> out.say(other, solver));
    if (Settings.remapping(job.options()).isOn()) {
      out.say("Not comparable with Laghos: --remap changes the mesh and the masses.");
    }
  }

  private void remaps(Job job, RemapFigures figures) {
    out.say("");
    out.say("Remap total time, outside the major kernels: %.10f", figures.rate().seconds());
    out.say("Remap rate (megadofs x substeps / second): %.10f", figures.rate().perSecond());
    out.say(
        "Remaps: %d, with %s and %s; %d skipped",
        figures.remaps(),
        Text.count(figures.substeps(), "substep"),
        Text.count(figures.halvings(), "halving"),
        figures.skipped());
    if (job.settings().problem().isOpen()) {
      out.say("Mass gained through open boundaries: %.10e", figures.massGained());
    }
    if (job.settings().physics().hasGravity()) {
      out.say("Potential energy added by remaps: %.10e", figures.potentialChange());
    }
  }

  /**
   * Prints each timer's spread over the ranks, by its name in the table; L2 is the energy solve.
   */
  private void timers(Map<String, OverRanks> timers) {
    out.say(
        "Seconds over the ranks, min/mean/max: T1 %s, T2 %s, T3 %s, TT %s, L2 %s",
        timers.values().stream()
            .map(timer -> Text.format("%.4f/%.4f/%.4f", timer.min(), timer.mean(), timer.max()))
            .toArray());
  }

  /** The flag of a solver that does not do Laghos's work. */
  static Optional<String> otherSolver(Job job) {
    return Optional.of(job.inEffect().get(Settings.SOLVER))
        .filter(name -> !name.equals("default") && !name.equals("jacobi"))
        .map(name -> "--solver " + name);
  }

  private void rate(String timeLabel, String rateLabel, FiguresOfMerit.Rate rate) {
    out.sayAsLaghos("");
    out.sayAsLaghos("%s: %.10f", timeLabel, rate.seconds());
    out.sayAsLaghos("%s: %.10f", rateLabel, rate.perSecond());
  }

  /** The numbers in Laghos's table, in the order of {@link LaghosLayout#COLUMNS}. */
  static List<Number> merits(Job job, FiguresOfMerit figures) {
    Sizes sizes = job.sizes();
    List<Number> merits =
        new ArrayList<>(
            List.of(job.ranks(), sizes.zones(), sizes.kinematicDofs(), sizes.energyDofs()));
    merits.addAll(List.of(sizes.pointsPerZone(), sizes.allDofs(), figures.fom0()));
    Stream.of(figures.velocitySolve(), figures.forces(), figures.update(), figures.major())
        .forEach(rate -> merits.addAll(List.of(rate.perSecond(), rate.seconds())));
    return merits;
  }

  private void table(Job job, FiguresOfMerit figures) {
    List<String> cells =
        merits(job, figures).stream()
            .map(number -> Text.format(number instanceof Double ? "%.3f" : "%d", number))
            .toList();
    out.sayAsLaghos("");
    List<String> departures = new ArrayList<>(otherSolver(job).stream().toList());
    if (Settings.remapping(job.options()).isOn()) {
      departures.add("--remap " + job.options().get(Settings.REMAP));
    }
    if (!departures.isEmpty()) {
      out.say("FOM table of " + String.join(" ", departures) + ", NOT COMPARABLE with Laghos's:");
    }
    if (Flags.imitatesLaghos(job.options())) {
      LaghosLayout.table(cells).forEach(out::sayAsLaghos);
      return;
    }
    for (List<String> row : List.of(LaghosLayout.COLUMNS, cells)) {
      StringJoiner line = new StringJoiner(" | ", "| ", " |");
      for (int i = 0; i < row.size(); i++) {
        int width = Math.max(LaghosLayout.COLUMNS.get(i).length(), cells.get(i).length());
        line.add(" ".repeat(width - row.get(i).length()) + row.get(i));
      }
      out.say(line.toString());
    }
  }
}
