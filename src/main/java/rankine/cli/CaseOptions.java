package rankine.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rankine.io.cases.CaseFile;
import rankine.io.mesh.MeshReader;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** From --case to flags, a mesh and a problem. */
final class CaseOptions {
  /** The file's content travels among the options, and so into checkpoints. It cannot be typed. */
  static final Flag<String> TEXT = Flag.text("case-text", "TOML", "", "");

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
  static Options expand(Options given) {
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
    Map<Flag<?>, String> flags = new HashMap<>(Map.of(TEXT, text));
    for (CaseFile.Setting setting : new CaseFile(file.toString(), text).settings(file)) {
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
      if (flag.equals(Flags.MESH) && !given.has(flag) && !Files.exists(Path.of(setting.value()))) {
        throw new BadInputException(
            setting.where()
                + " names "
                + setting.value()
                + ", which does not exist. Give a path from the case's folder.");
      }
      flags.put(flag, setting.value());
    }
    return new Options(flags).overriddenBy(given);
  }

  /** The flags that have a meaning in a run with these options. */
  static List<Flag<?>> applicable(Options options) {
    return Flags.all().stream()
        .filter(flag -> !options.has(TEXT) || !BUILT_IN_ONLY.contains(flag))
        .toList();
  }

  static CaseFile.Placed place(Options options, byte[] meshContent, Notices notices) {
    CaseFile file = new CaseFile(options.get(Flags.CASE), options.get(TEXT));
    // The case says what each boundary is, so doubts about Laghos's walls do not apply.
    return MeshOptions.namesFile(options)
        ? file.on(MeshReader.open(options.get(Flags.MESH), meshContent, notices, _ -> {}))
        : file.on(MeshOptions.box(options));
  }
}
