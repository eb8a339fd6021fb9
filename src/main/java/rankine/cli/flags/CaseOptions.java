package rankine.cli.flags;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import rankine.io.cases.CaseFile;
import rankine.io.mesh.MeshReader;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** From --case to flags, a mesh and a problem. */
public final class CaseOptions {
  /** The file's content travels among the options, and so into checkpoints. It cannot be typed. */
  public static final Flag<String> TEXT = Flag.text("case-text", "TOML", "", "");

  private static final List<Flag<?>> BUILT_IN_ONLY =
      List.of(
          Flags.PROBLEM,
          Flags.BLAST_ENERGY,
          Flags.ORIGIN_TOLERANCE,
          Flags.ZONES_PER_RANK,
          Flags.DIMENSION,
          Flags.CHECKS,
          Flags.EXACT_ERROR);

  private CaseOptions() {}

  /** The case's settings, under those of the command line. */
  public static Options expand(Options given) {
    if (!given.has(Flags.CASE)) {
      return given;
    }

    for (Flag<?> flag : BUILT_IN_ONLY) {
      if (given.has(flag)) {
        throw new BadInputException(
            flag.name() + " is for the built-in problems, so it cannot go with --case. Drop it.");
      }
    }
    if (given.has(Flags.RESTART)) {
      // The checkpoint has the case's settings, as the first run's flags left them.
      return given;
    }
    Path file =
        given
            .path(Flags.CASE)
            .orElseThrow(
                () ->
                    new BadInputException("--case is empty. Name a TOML file, or drop the flag."));
    String text = CaseFile.content(file);
    Map<Flag<?>, String> values = new HashMap<>(Map.of(TEXT, text));
    Map<Flag<?>, String> places = new HashMap<>();
    CaseFile source = new CaseFile(file.toString(), text);
    for (CaseFile.Setting setting : source.settings(file)) {
      Flag<?> flag = checkedFlag(setting);
      values.put(flag, setting.value());
      places.put(flag, setting.where());
    }
    Options options = new Options(values).overriddenBy(given);
    if (!given.has(Flags.MESH)) {
      refuseIdleBoxFlags(given, places.keySet());
    }
    // From here on, a complaint blames a line only for what no flag has overridden.
    places.keySet().removeIf(given::has);
    if (places.containsKey(Flags.MESH) && !Files.isRegularFile(Path.of(options.get(Flags.MESH)))) {
      throw new BadInputException(
          Text.format(
              "%s names %s, which does not exist or is no file. Give a path from the case's folder.",
              places.get(Flags.MESH), options.get(Flags.MESH)));
    }
    if (places.containsKey(Flags.THERMO_ORDER)
        && options.get(Flags.THERMO_ORDER) > options.get(Flags.KINEMATIC_ORDER)) {
      throw new BadInputException(
          Text.format(
              "%s is above the kinematic order, %d. One below it is usual.",
              places.get(Flags.THERMO_ORDER), options.get(Flags.KINEMATIC_ORDER)));
    }
    double stable = options.get(Flags.SCHEME).stableCfl(options.get(Flags.KINEMATIC_ORDER));
    return source.choosesStableCfl() && !options.has(Flags.CFL) && stable < options.get(Flags.CFL)
        ? options.with(Flags.CFL, stable)
        : options;
  }

  /** The flag that a setting stands for, if it takes the setting's value. */
  private static Flag<?> checkedFlag(CaseFile.Setting setting) {
    Flag<?> flag =
        Flags.all().stream()
            .filter(known -> known.names().contains(setting.flag()))
            .findFirst()
            .orElseThrow();
    try {
      var _ = flag.parser().apply(setting.value());
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          Text.format(
              "%s is %s, but must be %s.", setting.where(), setting.value(), e.getMessage()),
          e);
    }
    return flag;
  }

  private static void refuseIdleBoxFlags(Options given, Set<Flag<?>> ofCase) {
    for (Flag<?> flag : Stream.concat(Flags.CELLS.stream(), Flags.WIDTHS.stream()).toList()) {
      if (given.has(flag) && !ofCase.contains(flag)) {
        throw new BadInputException(
            flag.name()
                + " would change nothing, as the case's mesh is not a box with that axis. Drop it, or refine with -rs.");
      }
    }
  }

  /** The flags that have a meaning in a run with these options. */
  public static List<Flag<?>> applicable(Options options) {
    return Flags.all().stream()
        .filter(flag -> !options.has(TEXT) || !BUILT_IN_ONLY.contains(flag))
        .toList();
  }

  public static CaseFile.Placed place(Options options, byte[] meshContent, Notices notices) {
    CaseFile file = new CaseFile(options.get(Flags.CASE), options.get(TEXT));
    // The case says what each boundary is, so doubts about Laghos's walls do not apply.
    return MeshOptions.namesFile(options)
        ? file.on(MeshReader.open(options.get(Flags.MESH), meshContent, notices, _ -> {}))
        : file.on(MeshOptions.box(options));
  }
}
