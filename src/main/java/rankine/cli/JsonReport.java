package rankine.cli;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rankine.hydro.Clock;
import rankine.hydro.FiguresOfMerit;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scheme;
import rankine.hydro.Sizes;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;

/** The record that --json writes, at full precision. */
final class JsonReport {
  private JsonReport() {}

  /** Refuses a file that could not be written, before the run and without touching it. */
  static void checkWritable(Path file) {
    try {
      Path folder = file.toAbsolutePath().resolveSibling("");
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (!Files.exists(file)) {
        Files.delete(Files.createTempFile(folder, ".rankine", ".tmp"));
      } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
        throw new IOException("it is a folder, or read-only");
      }
    } catch (IOException e) {
      throw new BadInputException(
          "--json cannot write " + file + " (" + e + "). Name a file in a writable folder.", e);
    }
  }

  static void write(Path file, Job job, Hardware hardware, Result result) {
    Map<String, Object> record = new LinkedHashMap<>();
    record.put("program", "rankine");
    record.put("version", Installation.version());
    record.put("options", options(Report.inEffect(job)));
    record.put("hardware", hardware.facts());
    record.put("sizes", sizes(job.sizes()));
    record.put("results", results(result));
    record.put("timings", timings(result));
    record.put("figures_of_merit", figures(job, result.figures()));
    MemoryUse memory = result.peakMemory();
    record.put(
        "memory_bytes",
        object(
            "host_max",
            memory.hostMax(),
            "host_sum",
            memory.hostSum(),
            "device_max",
            memory.deviceMax(),
            "device_sum",
            memory.deviceSum()));
    try {
      Files.writeString(
          file,
          new GsonBuilder()
                  .setPrettyPrinting()
                  .disableHtmlEscaping()
                  .serializeNulls()
                  .create()
                  .toJson(record)
              + "\n");
    } catch (IOException e) {
      throw new RunFailedException(
          "could not write " + file + " (" + e + "). The printed results stand; free some space.",
          e);
    }
  }

  /** Keys and values in turn. JSON has no infinity, so such a value becomes null. */
  static Map<String, @Nullable Object> object(Object... pairs) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      object.put(
          (String) pairs[i],
          pairs[i + 1] instanceof Double number && !Double.isFinite(number) ? null : pairs[i + 1]);
    }
    return object;
  }

  private static Object options(Options options) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Flag<?> flag : Flags.all()) {
      Object value = options.get(flag);
      values.put(
          flag.names().getLast().replaceAll("^-+", ""),
          value instanceof Scheme scheme ? Integer.valueOf(scheme.number()) : value);
    }
    return values;
  }

  private static Object sizes(Sizes sizes) {
    return object(
        "dimension",
        sizes.dimension(),
        "zones",
        sizes.zones(),
        "h1_dofs",
        sizes.kinematicDofs(),
        "l2_dofs",
        sizes.energyDofs(),
        "points_per_zone",
        sizes.pointsPerZone(),
        "n_dofs",
        sizes.allDofs());
  }

  private static Object results(Result result) {
    Clock clock = result.clock();
    Map<String, @Nullable Object> results =
        object(
            "step",
            clock.step(),
            "attempts",
            clock.attempts(),
            "t",
            clock.time(),
            "dt",
            clock.dt(),
            "e_norm",
            result.energyNorm(),
            "initial_energy",
            result.initialEnergy(),
            "final_energy",
            result.finalEnergy(),
            "energy_diff",
            result.energyDifference());
    result
        .velocityError()
        .ifPresent(
            norms ->
                results.put(
                    "velocity_error",
                    object("linf", norms.maximum(), "l1", norms.l1(), "l2", norms.l2())));
    result
        .densityError()
        .ifPresent(norms -> results.put("density_error", object("l2", norms.l2())));
    return results;
  }

  private static Object timings(Result result) {
    FiguresOfMerit figures = result.figures();
    return object(
        "setup",
        result.setupSeconds(),
        "time_loop",
        result.loopSeconds(),
        "t1",
        figures.velocitySolve().seconds(),
        "t2",
        figures.forces().seconds(),
        "t3",
        figures.update().seconds(),
        "tt",
        figures.major().seconds(),
        "energy_solve",
        figures.energySolve().seconds());
  }

  private static Object figures(Job job, FiguresOfMerit figures) {
    return object(
        "comparable",
        job.settings().solver() == HydroSettings.Solver.DEFAULT,
        "fom0",
        figures.fom0(),
        "fom1",
        figures.velocitySolve().perSecond(),
        "fom2",
        figures.forces().perSecond(),
        "fom3",
        figures.update().perSecond(),
        "fom",
        figures.major().perSecond(),
        "cg_iterations",
        figures.iterations(),
        "stages",
        figures.stages(),
        "updates",
        figures.updates());
  }
}
