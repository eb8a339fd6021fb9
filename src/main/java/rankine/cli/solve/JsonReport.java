package rankine.cli.solve;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.cli.flags.CaseOptions;
import rankine.cli.machine.Hardware;
import rankine.cli.print.RunRecord;
import rankine.hydro.Clock;
import rankine.hydro.Errors;
import rankine.hydro.FiguresOfMerit;
import rankine.hydro.OverRanks;
import rankine.hydro.RemapFigures;
import rankine.hydro.Sizes;
import rankine.hydro.Work;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.format.JsonRecord;
import rankine.support.Text;

/** What --json records of a run of the solver, at full precision. */
final class JsonReport {
  private JsonReport() {}

  /** Records what is known before the run. */
  static void describe(RunRecord record, Job job) {
    Options options = job.inEffect();
    record.putOptions(CaseOptions.applicable(options), options);
    job.contentText().ifPresent(sum -> record.put("input_checksum", () -> sum));
    record.put("sizes", () -> sizes(job.sizes()));
  }

  /** Records the results and the timings. Collective. */
  static void finish(RunRecord record, Job job, Hardware hardware, Result result) {
    record.put("hardware", hardware::facts);
    record.put("results", () -> results(result));
    record.put("timings", () -> timings(result));
    record.put(
        "figures_of_merit",
        () -> figures(result.figures(), Comparability.doubts(job, hardware.machine(), result)));
    result.remaps().ifPresent(remaps -> record.put("remap", () -> remaps(remaps)));
    record.put("memory_bytes", result.peakMemory()::json);
  }

  /** What Laghos attaches to a profile, under its names: the flags, the sizes and the figures. */
  static Map<String, Object> metadata(Job job, Result result) {
    JsonRecord values = new JsonRecord();
    Options options = job.inEffect();
    for (Setting<?> flag : CaseOptions.applicable(options)) {
      Object value = options.get(flag);
      values.with(
          flag.longName().replaceAll("^-+", ""),
          value instanceof Number || value instanceof Boolean ? value : options.text(flag));
    }
    List<String> names =
        Text.words("jobsize zones h1_dofs l2_dofs qp n_dofs fom0 fom1 t1 fom2 t2 fom3 t3 fom4 tt");
    Iterator<Number> merits = Report.merits(job, result.figures()).iterator();
    names.forEach(name -> values.with(name, merits.next()));
    return values.with("steps", result.clock().step());
  }

  private static JsonRecord sizes(Sizes sizes) {
    return new JsonRecord()
        .with("dimension", sizes.dimension())
        .with("zones", sizes.zones())
        .with("h1_dofs", sizes.kinematicDofs())
        .with("l2_dofs", sizes.energyDofs())
        .with("points_per_zone", sizes.pointsPerZone())
        .with("n_dofs", sizes.allDofs());
  }

  private static JsonRecord results(Result result) {
    Clock clock = result.clock();
    return new JsonRecord()
        .with("step", clock.step())
        .with("attempts", clock.attempts())
        .with("t", clock.time())
        .with("dt", clock.dt())
        .with("e_norm", result.energyNorm())
        .with("initial_energy", result.initialEnergy())
        .with("final_energy", result.finalEnergy())
        .with("energy_diff", result.energyDifference())
        .with("boundary_work", result.work().map(Work::boundaries))
        .with("gravity_work", result.work().map(Work::gravity))
        .with("heating", result.work().map(Work::heating))
        .with("velocity_error", result.velocityError().map(JsonReport::norms))
        .with("density_error", result.densityError().map(norms -> Map.of("l2", norms.l2())))
        .with(
            "exact",
            Optional.of(errors(new JsonRecord(), result.exact())).filter(all -> !all.isEmpty()));
  }

  /** Adds the norms of each quantity to a record. */
  static JsonRecord errors(JsonRecord record, Map<String, Errors.Norms> errors) {
    errors.forEach((quantity, norms) -> record.with(quantity, norms(norms)));
    return record;
  }

  private static JsonRecord norms(Errors.Norms norms) {
    return new JsonRecord()
        .with("linf", norms.maximum())
        .with("l1", norms.l1())
        .with("l2", norms.l2());
  }

  private static JsonRecord timings(Result result) {
    Map<String, OverRanks> timers = result.figures().timers();
    JsonRecord timings =
        new JsonRecord()
            .with("setup", result.setupSeconds())
            .with("time_loop", result.loopSeconds());
    timers.forEach((name, timer) -> timings.with(name, timer.max()));
    return timings.with("over_ranks", timers);
  }

  private static JsonRecord remaps(RemapFigures figures) {
    return new JsonRecord()
        .with("remaps", figures.remaps())
        .with("substeps", figures.substeps())
        .with("halvings", figures.halvings())
        .with("skipped", figures.skipped())
        .with("seconds", figures.rate().seconds())
        .with("rate", figures.rate().perSecond())
        .with("potential_energy_change", figures.potentialChange())
        .with("mass_gained", figures.massGained());
  }

  private static JsonRecord figures(FiguresOfMerit figures, List<String> doubts) {
    return new JsonRecord()
        .with("comparable", doubts.isEmpty())
        .with("not_comparable_because", doubts)
        .with("fom0", figures.fom0())
        .with("fom1", figures.velocitySolve().perSecond())
        .with("fom2", figures.forces().perSecond())
        .with("fom3", figures.update().perSecond())
        .with("fom", figures.major().perSecond())
        .with("cg_iterations", figures.iterations())
        .with("stages", figures.stages())
        .with("updates", figures.updates());
  }
}
