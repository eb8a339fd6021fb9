package rankine.cli.files;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.cli.flags.MeshOptions;
import rankine.cli.flags.TypedPath;
import rankine.cli.solve.Job;
import rankine.hydro.Clock;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Setting.OnRestart;
import rankine.hydro.settings.Settings;
import rankine.io.OutputFiles;
import rankine.io.cases.CaseFile;
import rankine.io.checkpoint.Checkpoint;
import rankine.io.checkpoint.Lineage;
import rankine.io.mesh.MeshReader;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** A run that goes on from a checkpoint: the file's options, joined with the command line's. */
public record Restart(Path file, Checkpoint checkpoint) {
  /** A checkpoint names no device and no output file. */
  private static final List<Setting<?>> KEPT =
      Stream.concat(
              Flags.all().stream(),
              Stream.of(CaseOptions.TEXT, Settings.FITS_FIRST_STATE, Settings.CUTS_ZONES))
          .filter(flag -> flag.onRestart() != OnRestart.FORGOTTEN)
          .toList();

  private static final List<Setting<?>> FIXED =
      KEPT.stream().filter(flag -> flag.onRestart() == OnRestart.FIXED).toList();

  /**
   * The settings that shape the steps of a run with a remap, and only its checkpoints have them.
   */
  private static final List<Setting<?>> REMAP =
      List.of(Settings.REMAP, Settings.REMAP_EVERY, Settings.SHARPEN, Settings.CUTS_ZONES);

  /** The flags that name files, of which only the content counts. */
  private static final List<Setting<String>> FILES = List.of(Flags.CASE, Flags.MESH);

  public static Optional<Restart> of(Options given) {
    if (given.has(Flags.RESTART) && given.get(Flags.RESTART).isEmpty()) {
      throw new BadInputException("--restart is empty. Name a checkpoint, or drop the flag.");
    }
    return TypedPath.of(given, Flags.RESTART).map(file -> new Restart(file, Checkpoint.read(file)));
  }

  /**
   * What a checkpoint keeps of the options. Defaults are kept too, as a release may change them.
   */
  public static Map<String, String> stored(Options options, MeshPlan mesh) {
    Map<String, String> stored = new HashMap<>();
    KEPT.forEach(flag -> stored.put(flag.longName(), options.text(flag)));
    // Without these, an earlier release can still read the checkpoint.
    Stream.of(Settings.MIN_STEP, Settings.PERIODIC, Flags.PARAMETERS)
        .filter(flag -> !options.has(flag))
        .forEach(flag -> stored.remove(flag.longName()));
    if (!Settings.remapping(options).isOn()) {
      REMAP.forEach(flag -> stored.remove(flag.name()));
    }
    // A case's default follows the scheme, which a restart may change.
    if (options.has(CaseOptions.TEXT) && !options.has(Settings.CFL)) {
      stored.remove(Settings.CFL.longName());
    }
    if (!options.has(CaseOptions.TEXT)) {
      List.of(Flags.CASE, CaseOptions.TEXT, Settings.FITS_FIRST_STATE)
          .forEach(flag -> stored.remove(flag.name()));
    }
    if (options.get(Flags.ZONES_PER_RANK) > 0 && mesh.base() instanceof BoxMesh box) {
      // The box of -epm depends on the rank count, so it is spelled out.
      for (int axis = 0; axis < box.dimension(); axis++) {
        stored.put(Settings.CELLS.get(axis).longName(), Long.toString(box.cells()[axis]));
      }
      stored.put(Settings.SERIAL_LEVELS.longName(), "0");
      stored.put(Settings.PARALLEL_LEVELS.longName(), Integer.toString(mesh.levels()));
    }
    return stored;
  }

  /** The lineage of a run from the start. */
  static Lineage newLineage(Job job) {
    return new Lineage(origin(job, job.options()), new Clock(0, 0, 0, 0));
  }

  /** A checkpoint without one is taken to have its run's first options. */
  Lineage lineage(Job job) {
    return Lineage.read(file)
        .orElseGet(() -> new Lineage(origin(job, new Options(storedFlags())), checkpoint.clock()));
  }

  /** A checksum of the files' content, beside one of the options that shape the solution. */
  private static long origin(Job job, Options options) {
    CRC32C sum = new CRC32C();
    KEPT.stream()
        .filter(flag -> flag.onRestart() != OnRestart.INCIDENTAL && !FILES.contains(flag))
        .forEach(flag -> sum.update((options.get(flag) + "\n").getBytes(StandardCharsets.UTF_8)));
    return (job.content() << Integer.SIZE) | sum.getValue();
  }

  public Job job(Options given, int ranks, Notices notices) {
    Options options = joined(given, ranks);
    refuseOther(
        given,
        options,
        Flags.CASE,
        path -> CaseFile.content(path).equals(options.get(CaseOptions.TEXT)));
    if (MeshOptions.namesFile(options)) {
      refuseOther(
          given,
          options,
          Flags.MESH,
          path -> Arrays.equals(MeshReader.content(path), checkpoint.mesh()));
    }
    if (Settings.remapping(new Options(storedFlags())).isOn()
        && !Settings.remapping(options).isOn()) {
      throw new BadInputException(
          "--remap off cannot go on from %s, whose zones may be mixed. Drop the flag; a large --remap-every ends the remaps.",
          file);
    }
    Clock clock = checkpoint.clock();
    if (options.get(Settings.FINAL_TIME) <= clock.time()) {
      throw new BadInputException("%s is at t = %s already. Give a later -tf.", file, clock.time());
    }
    if (options.get(Settings.MAX_STEPS) >= 0
        && options.get(Settings.MAX_STEPS) < clock.attempts()) {
      throw new BadInputException(
          "-ms counts from the start of the first run, and %s has made %d attempts. Give at least that, or -ms -1.",
          file, clock.attempts());
    }
    if (options.get(Flags.CHECKS)) {
      throw new BadInputException(
          "-chk compares early steps, so it needs a run from the start. Drop it or --restart.");
    }
    notices.say("Restarting from %s at step %d, t = %.8g", file, clock.step(), clock.time());
    return Job.of(options, checkpoint.mesh(), ranks, notices);
  }

  private static boolean namesFile(Options options, Setting<?> flag) {
    return !options.text(flag).isEmpty() && !options.text(flag).equals(flag.fallback());
  }

  /**
   * A flag may name the run's file by any path, or a copy of it, but must not seem to bring in
   * another content. A file that is gone can only be named as before.
   */
  private void refuseOther(
      Options given, Options kept, Setting<String> flag, Predicate<Path> same) {
    Optional<Path> named = TypedPath.of(given, flag).filter(_ -> given.has(flag));
    if (named.isEmpty()) {
      return;
    }
    boolean asBefore =
        TypedPath.of(kept, flag).map(OutputFiles::place).equals(named.map(OutputFiles::place));
    if (Files.isRegularFile(named.get()) ? same.test(named.get()) : asBefore) {
      return;
    }
    throw new BadInputException(
        asBefore
            ? Text.format(
                "%s has changed since %s was written, and a restart keeps the old one. Drop %s, and give -tf and the like as flags; or start the run anew.",
                named.get(), file, flag.name())
            : Text.format(
                "%s cannot change in a restart: %s has %s %s, and %s is no file with that content. Drop the flag.",
                flag.name(), file, flag.name(), kept.text(flag), named.get()));
  }

  private Options joined(Options given, int ranks) {
    Map<Setting<?>, String> kept = storedFlags();
    Options before = new Options(Map.copyOf(kept));
    for (Setting<?> flag : FIXED) {
      boolean bothFiles = FILES.contains(flag) && namesFile(given, flag) && namesFile(before, flag);
      if (given.has(flag) && !bothFiles && !given.get(flag).equals(before.get(flag))) {
        throw new BadInputException(
            "%s cannot change in a restart: %s has %s. Drop the flag.",
            flag.name(), file, before.has(flag) ? flag.name() + " " + before.text(flag) : "none");
      }
    }
    boolean sameSplit =
        ranks == checkpoint.ranks() && !given.has(Flags.SLABS) && !given.has(Flags.PARTITION);
    if (!sameSplit) {
      List.of(Flags.SLABS, Flags.PARTITION).forEach(kept::remove);
    }
    if (given.has(Settings.SOLVER)) {
      kept.remove(Settings.AMG);
    }
    Map<Setting<?>, String> changes = new HashMap<>(given.given());
    FIXED.forEach(changes::remove);
    if (before.get(Flags.ZONES_PER_RANK) > 0 && sameSplit) {
      Settings.CELLS.forEach(kept::remove);
      List.of(Settings.SERIAL_LEVELS, Settings.PARALLEL_LEVELS, Flags.SLABS).forEach(kept::remove);
    } else if (ranks != checkpoint.ranks() || before.get(Flags.ZONES_PER_RANK) > 0) {
      kept.remove(Flags.ZONES_PER_RANK);
      refineBeforeSplit(kept, before, ranks);
    }
    return new Options(kept).overriddenBy(new Options(changes));
  }

  /** Zones are numbered alike wherever -rs ends, and a box from -epm may need more to deal out. */
  private static void refineBeforeSplit(Map<Setting<?>, String> kept, Options before, int ranks) {
    if (before.get(Flags.ZONES_PER_RANK) > 0) {
      int dimension = before.get(Flags.DIMENSION);
      int levels = before.get(Settings.PARALLEL_LEVELS);
      double zones =
          Settings.CELLS.stream()
              .limit(dimension)
              .mapToDouble(before::get)
              .reduce(1, (a, b) -> a * b);
      int serial = 0;
      while (serial < levels && Math.scalb(zones, serial * dimension) < 64.0 * ranks) {
        serial++;
      }
      kept.put(Settings.SERIAL_LEVELS, Integer.toString(serial));
      kept.put(Settings.PARALLEL_LEVELS, Integer.toString(levels - serial));
    }
  }

  private Map<Setting<?>, String> storedFlags() {
    Map<Setting<?>, String> flags = new HashMap<>();
    checkpoint.options().forEach((name, text) -> flags.put(kept(name), text));
    if (flags.containsKey(CaseOptions.TEXT)
        && flags.putIfAbsent(Settings.FITS_FIRST_STATE, "false") == null) {
      // Release 0.1.0 stored this default even where the scheme is unstable with it.
      flags.remove(Settings.CFL, Settings.CFL.fallback());
    }
    flags.putIfAbsent(Settings.CUTS_ZONES, "false");
    return flags;
  }

  private Setting<?> kept(String name) {
    for (Setting<?> flag : KEPT) {
      if (flag.names().contains(name)) {
        return flag;
      }
    }
    throw Checkpoint.refusal(file, "its option " + name + " needs a later release of Rankine");
  }
}
