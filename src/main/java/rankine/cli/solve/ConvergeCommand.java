package rankine.cli.solve;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import rankine.cli.files.Outputs;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Parser;
import rankine.cli.machine.Hardware;
import rankine.cli.print.Console;
import rankine.cli.print.RunRecord;
import rankine.comm.Communicator;
import rankine.hydro.Errors;
import rankine.hydro.Simulation;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.hydro.setup.MemoryCheck;
import rankine.hydro.state.Sample;
import rankine.io.OutputFiles;
import rankine.io.format.JsonRecord;
import rankine.io.plot.Axis;
import rankine.io.plot.LinePlot;
import rankine.io.plot.Panel;
import rankine.io.plot.Sheet;
import rankine.io.probe.Sampling;
import rankine.linalg.Machine;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * {@code rankine converge}: runs a case on ever finer meshes, and gives its errors and their
 * orders.
 */
public final class ConvergeCommand {
  private static final Setting<Integer> LEVELS =
      Setting.integer(
          "--levels",
          3,
          2,
          12,
          "How many meshes: the case's own, and each next one refined once more.");

  /** A level is compared with the finest at about so many of its points. */
  private static final int MOST_POINTS = 20_000;

  /** A norm, with its name in the table. */
  private record Norm(String name, ToDoubleFunction<Errors.Norms> of) {}

  private static final List<Norm> NORMS =
      List.of(
          new Norm("L1", Errors.Norms::l1),
          new Norm("L2", Errors.Norms::l2),
          new Norm("greatest", Errors.Norms::maximum));

  private final Hardware hardware;
  private final Console console;
  private final List<Job> jobs;

  /** By level, and then by quantity. */
  private final List<Map<String, Errors.Norms>> errors = new ArrayList<>();

  /** By level, for a case without an exact solution. */
  private final List<List<Sample>> kept = new ArrayList<>();

  private ConvergeCommand(List<Job> jobs, Hardware hardware, Console console) {

    this.jobs = jobs;
    this.hardware = hardware;
    this.console = console;
  }

  public static void run(List<String> arguments, Communicator comm, Console console) {
    List<Setting<?>> flags = new ArrayList<>(List.of(Flags.CASE, LEVELS));
    flags.addAll(Flags.named("--set -k --json --overwrite -d -dev --transport --threads"));
    Settings.all().stream()
        .filter(flag -> !List.of(Settings.MAX_STEPS, Settings.ORIGIN_TOLERANCE).contains(flag))
        .forEach(flags::add);
    new Parser(
            "rankine converge --case FILE [--levels N] [flags]",
            "Prints and plots a case's errors on ever finer meshes, against its [exact] or else the finest mesh.%n",
            flags)
        .run(
            arguments,
            console,
            (given, _) -> {
              if (!given.has(Flags.CASE)) {
                throw new BadInputException("converge needs a case. Add --case FILE.");
              }
              Options options = CaseOptions.expand(given);
              Outputs.checkFlags(options, comm);
              RunRecord record =
                  new RunRecord(List.of("converge"), arguments, options, comm, console);
              record.putOptions(flags, options);
              record.around(() -> study(options, record, comm, console));
            });
  }

  private static void study(Options options, RunRecord record, Communicator comm, Console console) {
    List<Job> jobs = new ArrayList<>();
    for (int level = 0; level < options.get(LEVELS); level++) {
      Options finer =
          options.with(Settings.SERIAL_LEVELS, options.get(Settings.SERIAL_LEVELS) + level);
      jobs.add(Job.of(finer, comm.size(), level == 0 ? console : _ -> {}));
    }
    Path picture = OutputFiles.suffixed(Outputs.prefix(options), "_convergence.png");
    record.claims().claim(Flags.OUTPUT.name(), picture);
    Hardware hardware = new Hardware(options, comm, console);
    MemoryCheck.refuseTogether(
        comm, jobs.getLast().memoryCheck(MemoryCheck.pools(hardware.machine())).complaint());
    ConvergeCommand study = new ConvergeCommand(jobs, hardware, console);
    jobs.forEach(study::solve);
    hardware.close();
    study.print();
    record.put("levels", study::json);
    record.claims().survey(backups -> backups.replaced(picture));
    record.claims().makeWay();
    OutputFiles.writeOnFirst(comm, picture, () -> study.plot().write(picture));
    console.say("The plot is in " + picture);
  }

  private void solve(Job job) {
    Notices warnings =
        line -> {
          if (line.startsWith("Warning")) {
            console.say(line);
          }
        };
    Machine machine = hardware.machine();
    try (Simulation simulation =
        job.builder()
            .notices(warnings)
            .build(machine, job.memoryCheck(MemoryCheck.pools(machine)))) {
      simulation.run();
      console.say(
          "-rs %d: %s zones, %s to t = %.8g",
          job.mesh().serialLevels(),
          job.sizes().zones(),
          Text.count(simulation.clock().step(), "step"),
          simulation.clock().time());
      if (!job.exact().isEmpty()) {
        errors.add(simulation.readout().errors(job.exact()));
      } else if (kept.size() + 1 < jobs.size()) {
        kept.add(sample(simulation, job));
      } else {
        Sampling finest = new Sampling(simulation, List.of());
        kept.forEach(
            points ->
                errors.add(
                    compare(points, finest.at(points.stream().map(Sample::position).toList()))));
      }
    }
  }

  /** The points of a seeded share of the zones, each of which stands for so much more volume. */
  private static List<Sample> sample(Simulation simulation, Job job) {
    double share = Math.min(1, MOST_POINTS / job.sizes().points().doubleValue());
    return simulation
        .readout()
        .samples(zone -> new SplittableRandom(zone).nextDouble() < share)
        .stream()
        .map(
            at ->
                new Sample(
                    at.position(), at.volume() / share, at.density(), at.pressure(), at.velocity()))
        .toList();
  }

  /** A point beyond the finest mesh's moving boundary is left out. */
  private static Map<String, Errors.Norms> compare(
      List<Sample> points, List<Optional<Sample>> finest) {
    Map<String, Errors.Norms> norms = new LinkedHashMap<>();
    for (String quantity : Sample.QUANTITIES) {
      double[] sums = new double[3];
      for (int k = 0; k < points.size(); k++) {
        Sample own = points.get(k);
        double error = finest.get(k).map(other -> own.distance(other, quantity)).orElse(0.0);
        sums[0] = Math.max(sums[0], error);
        sums[1] += own.volume() * error;
        sums[2] += own.volume() * error * error;
      }
      norms.put(quantity, new Errors.Norms(sums[0], sums[1], Math.sqrt(sums[2])));
    }
    return norms;
  }

  private double[] series(String quantity, Norm norm) {
    return errors.stream().map(level -> level.get(quantity)).mapToDouble(norm.of()).toArray();
  }

  /** From the level before to that one; a dash where there is none. */
  private static String order(double[] series, int level) {
    return level > 0 && series[level] > 0 && series[level - 1] > 0
        ? Text.format("%.2f", Math.log(series[level - 1] / series[level]) / Math.log(2))
        : "-";
  }

  private String reference() {
    return jobs.getFirst().exact().isEmpty()
        ? "-rs " + jobs.getLast().mesh().serialLevels()
        : "the exact solution";
  }

  private void print() {
    for (String quantity : errors.getFirst().keySet()) {
      console.say("");
      console.say("Error of the " + quantity + ", against " + reference() + ":");
      console.say(
          " -rs      zones" + " %11s  order".repeat(NORMS.size()),
          NORMS.stream().map(Norm::name).toArray());
      for (int level = 0; level < errors.size(); level++) {
        Job job = jobs.get(level);
        StringBuilder line =
            new StringBuilder(
                Text.format("%4d %10s", job.mesh().serialLevels(), job.sizes().zones()));
        for (Norm norm : NORMS) {
          double[] series = series(quantity, norm);
          line.append(Text.format(" %11.4e %6s", series[level], order(series, level)));
        }
        console.say(line.toString());
      }
    }
  }

  private List<JsonRecord> json() {
    List<JsonRecord> levels = new ArrayList<>();
    for (int level = 0; level < errors.size(); level++) {
      JsonRecord entry =
          new JsonRecord()
              .with("refine", jobs.get(level).mesh().serialLevels())
              .with("zones", jobs.get(level).sizes().zones());
      levels.add(JsonReport.errors(entry, errors.get(level)));
    }
    return levels;
  }

  private Sheet plot() {
    double[] zones =
        jobs.stream()
            .limit(errors.size())
            .mapToDouble(job -> job.sizes().zones().doubleValue())
            .toArray();
    List<Panel> panels = new ArrayList<>();
    for (String quantity : errors.getFirst().keySet()) {
      LinePlot plot = new LinePlot(quantity, Axis.log("zones"), Axis.log("error")).sized(440, 340);
      for (Norm norm : NORMS) {
        plot.points(norm.name(), zones, series(quantity, norm));
      }
      panels.add(plot);
    }
    return new Sheet(
        jobs.getFirst().settings().problem().name() + ", errors against " + reference(),
        List.of(panels));
  }
}
