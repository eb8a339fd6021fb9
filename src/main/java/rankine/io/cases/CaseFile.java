package rankine.io.cases;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import rankine.hydro.Remapping;
import rankine.hydro.Scenario;
import rankine.hydro.SimulationBuilder;
import rankine.io.OutputFiles;
import rankine.io.format.Unpacked;
import rankine.io.mesh.MeshFile;
import rankine.mesh.BaseMesh;
import rankine.mesh.Bounds;
import rankine.mesh.BoxMesh;
import rankine.mesh.MappedMesh;
import rankine.physics.Symmetry;
import rankine.physics.Viscosity;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** A case file; docs/cases.md gives the format. What needs the mesh is checked by {@link #on}. */
public final class CaseFile {
  private static final int VERSION = 2;
  private static final int LARGEST = 1 << 20;
  private static final int SAMPLE = 1 << 14;

  /** With their numbers for -s. */
  private static final Map<String, Integer> SCHEMES =
      new TreeMap<>(Map.of("euler", 1, "rk2", 2, "rk3", 3, "rk4", 4, "rk6", 6, "rk2avg", 7));

  private static final Map<String, Viscosity> VISCOSITIES =
      new TreeMap<>(
          Map.of(
              "none",
              Viscosity.NONE,
              "standard",
              Viscosity.STANDARD,
              "vorticity_limited",
              Viscosity.VORTICITY_LIMITED,
              "limited",
              Viscosity.LIMITED));
  private static final Map<String, String> WHOLE_FLAGS =
      Map.of(
          "kinematic_order",
          "-ok",
          "thermo_order",
          "-ot",
          "quadrature_order",
          "-oq",
          "cg_max_iterations",
          "-cgm");
  private static final Map<String, String> REAL_FLAGS =
      Map.of("final_time", "-tf", "cfl", "-cfl", "min_dt", "--min-dt", "cg_tolerance", "-cgt");

  private final CaseValue root;
  private final CaseValue mesh;
  private final CaseValue run;

  /** A key that stands for a flag, with its value as it would be typed. */
  public record Setting(String where, String flag, String value) {}

  /** A case on its mesh. */
  public record Placed(BaseMesh mesh, Scenario scenario) {}

  /** {@code name} stands for the file in messages. */
  public CaseFile(String name, String text) {
    root = CaseValue.parse(name, text);
    CaseValue version =
        root.find("version")
            .orElseThrow(() -> root.error("has no version. Begin it with: version = " + VERSION));
    if (version.whole() < 1 || version.whole() > VERSION) {
      throw version.error(
          "is "
              + version.whole()
              + ", but this release of Rankine reads versions 1 to "
              + VERSION
              + ".");
    }
    root.allowing(CaseKeys.TOP);
    mesh = root.get("mesh").allowing(CaseKeys.MESH);
    run = root.get("run").allowing(CaseKeys.RUN);
    run.get("final_time");
    root.find("remap").ifPresent(table -> table.allowing(CaseKeys.REMAP).get("target"));
  }

  /**
   * A builder that holds the case's problem, mesh and settings. Later calls override the settings,
   * as flags do.
   *
   * @param notices receives the notes and warnings of the mesh's reader and of the run
   * @throws BadInputException with the file, the line and the cause
   */
  public static SimulationBuilder load(Path file, Notices notices) {
    return CaseLoader.load(file, notices);
  }

  /** The text of a case file. */
  public static String content(Path file) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > LARGEST) {
        throw new BadInputException(
            "the case "
                + file
                + (Files.exists(file) ? " is not a file of at most 1 MB" : " does not exist")
                + ". Give the path of a TOML file.");
      }
      return Unpacked.text(file);
    } catch (CharacterCodingException e) {
      throw new BadInputException(
          "the case " + file + " is not text in UTF-8. Save it with that encoding.", e);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read the case "
              + file
              + " ("
              + OutputFiles.reason(e)
              + "). Check its permissions.",
          e);
    }
  }

  /** Whether a run that is given no CFL number takes one at which its scheme is stable. */
  public boolean choosesStableCfl() {
    return root.get("version").whole() > 1;
  }

  private Viscosity viscosity() {
    return run.find("viscosity")
        .map(key -> key.choice(VISCOSITIES))
        .orElse(root.get("version").whole() > 1 ? Viscosity.LIMITED : Viscosity.STANDARD);
  }

  private Symmetry symmetry(int dimension) {
    Map<String, Symmetry> known = new TreeMap<>();
    Arrays.stream(Symmetry.values())
        .forEach(each -> known.put(each.name().toLowerCase(Locale.ROOT), each));
    Symmetry symmetry = mesh.find("symmetry").map(key -> key.choice(known)).orElse(Symmetry.PLANAR);
    if (!symmetry.fits(dimension)) {
      throw mesh.get("symmetry")
          .error(
              Text.format(
                  "needs a %dD mesh, but this one is %dD. A 1D mesh can be cylindrical or spherical, and a 2D mesh axisymmetric.",
                  symmetry.radialAxis() + 1, dimension));
    }
    return symmetry;
  }

  /** The flags that the case sets, given its own path. */
  public List<Setting> settings(Path file) {
    List<Setting> settings =
        new ArrayList<>(
            meshPath(file).isPresent()
                ? List.of(setting(mesh.get("file"), "-m", meshPath(file).get()))
                : box(mesh.get("box")));
    settings.addAll(runSettings());
    return settings;
  }

  /** Those that do not choose the mesh. */
  List<Setting> runSettings() {
    List<Setting> settings = new ArrayList<>();
    Optional<CaseValue> refine = mesh.find("refine");
    settings.add(setting(refine.orElse(mesh), "-rs", refine.map(CaseValue::whole).orElse(0L)));
    WHOLE_FLAGS.forEach(
        (name, flag) ->
            run.find(name).ifPresent(key -> settings.add(setting(key, flag, key.whole()))));
    REAL_FLAGS.forEach(
        (name, flag) ->
            run.find(name).ifPresent(key -> settings.add(setting(key, flag, key.number()))));
    run.find("scheme").ifPresent(key -> settings.add(setting(key, "-s", key.choice(SCHEMES))));
    root.find("remap").ifPresent(table -> settings.addAll(remap(table)));
    return settings;
  }

  private static List<Setting> remap(CaseValue table) {
    CaseValue target = table.get("target");
    List<String> words =
        Arrays.stream(Remapping.Target.values()).map(Remapping.Target::word).toList();
    List<Setting> settings =
        new ArrayList<>(List.of(setting(target, "--remap", target.choice(words))));
    table.find("every").ifPresent(key -> settings.add(setting(key, "--remap-every", key.whole())));
    return settings;
  }

  private static Setting setting(CaseValue key, String flag, Object value) {
    return new Setting(key.where(), flag, value.toString());
  }

  /** The mesh's file, unless the mesh is a box. */
  Optional<Path> meshPath(Path caseFile) {
    CaseValue key = mesh.either("file", "box");
    try {
      return key.key().equals("file")
          ? Optional.of(caseFile.toAbsolutePath().resolveSibling(key.text()))
          : Optional.empty();
    } catch (InvalidPathException e) {
      throw key.error("is not a usable path (" + e.getReason() + ").");
    }
  }

  private static List<CaseValue> boxZones(CaseValue table) {
    List<CaseValue> zones = table.allowing("low high zones").get("zones").items();
    if (zones.isEmpty() || zones.size() > 3 || zones.size() != table.get("low").items().size()) {
      throw table
          .get("zones")
          .error("must list the zones along 1, 2 or 3 axes, as many as low has.");
    }
    return zones;
  }

  /** The case's box, moved to the origin. */
  BoxMesh box() {
    CaseValue table = mesh.get("box");
    long[] zones = boxZones(table).stream().mapToLong(CaseValue::whole).toArray();
    double[] widths =
        IntStream.range(0, zones.length).mapToDouble(table.box(zones.length)::width).toArray();
    try {
      return SimulationBuilder.checkedBox(zones, widths);
    } catch (BadInputException e) {
      throw new BadInputException(table.where() + ": " + e.getMessage(), e);
    }
  }

  private static List<Setting> box(CaseValue table) {
    List<CaseValue> zones = boxZones(table);
    Bounds box = table.box(zones.size());
    List<Setting> settings = new ArrayList<>(List.of(setting(table, "-dim", zones.size())));
    for (int axis = 0; axis < zones.size(); axis++) {
      settings.add(setting(zones.get(axis), "-n" + "xyz".charAt(axis), zones.get(axis).whole()));
      settings.add(setting(table, "-S" + "xyz".charAt(axis), box.width(axis)));
    }
    return settings;
  }

  /** The output times, the slice and the probes, for a mesh of that dimension. */
  public CaseOutput output(int dimension) {
    return CaseOutput.read(root, dimension);
  }

  /** The case on a box that starts at the origin, which moves to the case's low corner. */
  public Placed on(BoxMesh box) {
    double[] low =
        mesh.find("box")
            .map(key -> key.get("low").vector(box.dimension()))
            .orElse(new double[box.dimension()]);
    return on(box, low, MappedMesh.sides(box), CaseTags.of(box));
  }

  /** The case on the mesh of a file. */
  public Placed on(MeshFile file) {
    CaseTags tags = CaseTags.of(file);
    return on(
        file.mesh(),
        new double[file.mesh().dimension()],
        MappedMesh.outerTags(file.mesh(), CaseTags.UNTAGGED),
        tags);
  }

  private MappedMesh mapped(BaseMesh base, double[] shift, MappedMesh.FaceTags faces) {
    int dimension = base.dimension();
    List<ToDoubleFunction<double[]>> transform =
        mesh.find("transform").map(key -> key.perAxis(dimension)).orElse(List.of()).stream()
            .map(key -> key.formula(dimension))
            .toList();
    Consumer<double[]> move =
        point -> {
          Arrays.setAll(point, axis -> point[axis] + shift[axis]);
          double[] before = point.clone();
          for (int axis = 0; axis < transform.size(); axis++) {
            point[axis] = transform.get(axis).applyAsDouble(before);
          }
        };
    MappedMesh mapped = new MappedMesh(base, move, faces);
    long[] sample = sample(base.zoneCount());
    Bounds bounds = mapped.bounds(Arrays.stream(sample));
    if (IntStream.range(0, dimension).anyMatch(axis -> !Double.isFinite(bounds.width(axis)))) {
      throw mesh.find("transform").orElse(mesh).error("must give finite coordinates everywhere.");
    }
    long inverted = transform.isEmpty() ? 0 : mapped.invertedZones(Arrays.stream(sample));
    if (inverted > 0) {
      throw mesh.get("transform")
          .error(
              Text.format(
                  "mirrors or flattens %d of %d zones%s. It must not fold the mesh; if it mirrors all, swap two of its formulas or change the sign of one.",
                  inverted,
                  sample.length,
                  sample.length < base.zoneCount() ? " that were tried" : ""));
    }
    return mapped;
  }

  /**
   * All zones of a small mesh. A large one may not even fit, and set-up checks every zone of it.
   */
  private static long[] sample(long zones) {
    return zones <= SAMPLE
        ? LongStream.range(0, zones).toArray()
        : new SplittableRandom(0).longs(SAMPLE, 0, zones).toArray();
  }

  private Placed on(BaseMesh base, double[] shift, MappedMesh.FaceTags faces, CaseTags tags) {
    int dimension = base.dimension();
    List<Scenario.Blast> blasts =
        root.tables("blast").stream()
            .map(
                blast ->
                    new Scenario.Blast(
                        blast.allowing(CaseKeys.BLAST).get("position").place(),
                        blast.get("position").vector(dimension),
                        blast.get("energy").above(0, false)))
            .toList();
    Symmetry symmetry = symmetry(dimension);
    MappedMesh mapped = mapped(base, shift, faces);
    return new Placed(
        mapped,
        new Scenario(
                root.find("title").map(CaseValue::text).orElse("case"),
                root.get("region").place(),
                viscosity(),
                root.find("gravity")
                    .map(key -> key.vector(dimension))
                    .orElse(new double[dimension]),
                new CaseRegions(root, tags, mapped).regions(),
                blasts,
                new CaseBoundaries(root, tags, dimension, symmetry).conditions())
            .withSymmetry(symmetry));
  }
}
