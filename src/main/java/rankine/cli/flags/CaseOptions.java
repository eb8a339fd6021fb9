package rankine.cli.flags;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Setting.OnRestart;
import rankine.hydro.settings.Settings;
import rankine.io.cases.CaseFile;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** Turns --case into flags, a mesh and a problem. */
public final class CaseOptions {
  /** The file's content travels among the options, and so into checkpoints. It cannot be typed. */
  public static final Setting<String> TEXT =
      Setting.text("case-text", "TOML", "", "").restarts(OnRestart.FIXED);

  private static final List<Setting<?>> BUILT_IN_ONLY =
      Flags.named("-p -E0 -dtol -epm -dim -chk -err");

  private static final List<Setting<?>> BOX = Flags.named("-nx -ny -nz -Sx -Sy -Sz");

  private CaseOptions() {}

  /** The case's settings, overridden by those of the command line. */
  public static Options expand(Options given) {
    return expand(given, new SingleProcess());
  }

  /** The case's settings under those of the command line, from rank 0's files. Collective. */
  public static Options expand(Options given, Communicator comm) {
    if (!given.has(Flags.CASE)) {
      if (given.has(Flags.PARAMETERS) && !given.has(Flags.RESTART)) {
        throw new BadInputException(
            "--set changes the parameters of a case. Add --case FILE, or drop it.");
      }
      return given;
    }

    Flags.refuse(
        given,
        BUILT_IN_ONLY,
        "is for the built-in problems, so it cannot go with --case. Drop it.");
    if (given.has(Flags.RESTART)) {
      // The checkpoint has the case's settings, as the first run's flags left them.
      return given;
    }
    Path file =
        TypedPath.required(
            given, Flags.CASE, "--case is empty. Name a TOML file, or drop the flag.");
    String text =
        new String(
            comm.readOnFirst(() -> CaseFile.content(file).getBytes(StandardCharsets.UTF_8)),
            StandardCharsets.UTF_8);
    Map<Setting<?>, String> values = new HashMap<>(Map.of(TEXT, text));
    Map<Setting<?>, String> places = new HashMap<>();
    CaseFile source = new CaseFile(file.toString(), text, given.get(Flags.PARAMETERS));
    for (CaseFile.Entry entry : source.settings()) {
      values.put(entry.setting(), entry.text());
      places.put(entry.setting(), entry.where());
    }
    Optional<Path> mesh = source.meshPath(file);
    if (mesh.isPresent()) {
      values.put(Flags.MESH, mesh.get().toString());

    } else {
      values.put(Flags.DIMENSION, Integer.toString(source.boxDimension()));
    }
    Options options = new Options(values).overriddenBy(given);
    if (!given.has(Flags.MESH)) {
      Flags.refuse(
          given,
          BOX.stream().filter(flag -> !places.containsKey(flag)).toList(),
          "would change nothing, as the case's mesh is not a box with that axis. Drop it, or refine with -rs.");
    }
    // From here on, a complaint blames a line only for what no flag has overridden.
    places.keySet().removeIf(given::has);
    if (mesh.isPresent() && !given.has(Flags.MESH)) {
      String refusal =
          "%s names %s, which does not exist or is no file. Give a path from the case's folder.";
      boolean lacks = comm.rank() == 0 && !Files.isRegularFile(mesh.orElseThrow());
      comm.refuse(lacks ? Text.format(refusal, source.whereMesh(), mesh.orElseThrow()) : "");
    }
    if (places.containsKey(Settings.THERMO_ORDER)
        && options.get(Settings.THERMO_ORDER) > options.get(Settings.KINEMATIC_ORDER)) {
      throw new BadInputException(
          "%s is above the kinematic order, %d. One below it is usual.",
          places.get(Settings.THERMO_ORDER), options.get(Settings.KINEMATIC_ORDER));
    }
    return options;
  }

  /** The flags that have a meaning in a run with these options. */
  public static List<Setting<?>> applicable(Options options) {
    return Flags.all().stream()
        .filter(flag -> !options.has(TEXT) || !BUILT_IN_ONLY.contains(flag))
        .toList();
  }

  /** Parses the case whose text these options hold. */
  public static CaseFile file(Options options) {
    return new CaseFile(options.get(Flags.CASE), options.get(TEXT), options.get(Flags.PARAMETERS));
  }

  public static CaseFile.Placed place(
      CaseFile file, Options options, byte[] meshContent, Notices notices) {
    file.noteRemap(options, notices);

    return MeshOptions.namesFile(options)
        ? file.on(options.get(Flags.MESH), meshContent, options, notices)
        : file.on(MeshOptions.box(options));
  }
}
