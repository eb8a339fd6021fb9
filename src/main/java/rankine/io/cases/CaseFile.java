package rankine.io.cases;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.hydro.Scenario;
import rankine.io.mesh.MeshFile;
import rankine.mesh.BaseMesh;
import rankine.mesh.Bounds;
import rankine.mesh.BoxMesh;
import rankine.mesh.MappedMesh;
import rankine.physics.Viscosity;
import rankine.support.BadInputException;

/** A case file; docs/cases.md gives the format. What needs the mesh is checked by {@link #on}. */
public final class CaseFile {
  private static final int VERSION = 1;
  private static final int LARGEST = 1 << 20;
  private static final List<String> SCHEMES =
      List.of("euler", "rk2", "rk3", "rk4", "rk6", "rk2avg");
  private static final Map<String, Viscosity> VISCOSITIES =
      new TreeMap<>(
          Map.of(
              "none",
              Viscosity.NONE,
              "standard",
              Viscosity.STANDARD,
              "vorticity_limited",
              Viscosity.VORTICITY_LIMITED));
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
      Map.of("final_time", "-tf", "cfl", "-cfl", "cg_tolerance", "-cgt");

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
    if (version.whole() != VERSION) {
      throw version.error(
          "is " + version.whole() + ", but this release of Rankine reads version " + VERSION + ".");
    }
    root.allowing("version title gravity mesh run material region blast boundary");
    mesh = root.get("mesh").allowing("file box refine transform");
    run =
        root.get("run")
            .allowing(
                "final_time cfl scheme kinematic_order thermo_order quadrature_order cg_tolerance cg_max_iterations viscosity");
    run.get("final_time");
  }

  public static String content(Path file) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > LARGEST) {
        throw new BadInputException(
            "the case "
                + file
                + (Files.exists(file) ? " is not a file of at most 1 MB" : " does not exist")
                + ". Give the path of a TOML file.");
      }
      return Files.readString(file).replaceFirst("^\\x{FEFF}", "");
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read the case " + file + " (" + e + "). It must be readable text in UTF-8.", e);
    }
  }

  /** The flags that the case sets, given its own path. */
  public List<Setting> settings(Path file) {
    List<Setting> settings = new ArrayList<>();
    BiConsumer<CaseValue, List<Object>> add =
        (key, flag) ->
            settings.add(new Setting(key.where(), flag.get(0).toString(), flag.get(1).toString()));
    CaseValue source = mesh.either("file", "box");
    if (source.key().equals("file")) {
      try {
        add.accept(source, List.of("-m", file.toAbsolutePath().resolveSibling(source.text())));
      } catch (InvalidPathException e) {
        throw source.error("is not a usable path (" + e.getReason() + ").");
      }
    } else {
      List<CaseValue> zones = source.allowing("low high zones").get("zones").items();
      if (zones.isEmpty() || zones.size() > 3) {
        throw source.get("zones").error("must list the zones along 1, 2 or 3 axes.");
      }
      Bounds box = source.box(zones.size());
      add.accept(source, List.of("-dim", zones.size()));
      for (int axis = 0; axis < zones.size(); axis++) {
        add.accept(zones.get(axis), List.of("-n" + "xyz".charAt(axis), zones.get(axis).whole()));
        add.accept(source, List.of("-S" + "xyz".charAt(axis), box.width(axis)));
      }
    }
    add.accept(
        mesh.find("refine").orElse(mesh),
        List.of("-rs", mesh.find("refine").map(CaseValue::whole).orElse(0L)));
    WHOLE_FLAGS.forEach(
        (name, flag) ->
            run.find(name).ifPresent(key -> add.accept(key, List.of(flag, key.whole()))));
    REAL_FLAGS.forEach(
        (name, flag) ->
            run.find(name).ifPresent(key -> add.accept(key, List.of(flag, key.number()))));
    run.find("scheme")
        .ifPresent(
            key ->
                add.accept(
                    key,
                    List.of(
                        "-s",
                        List.of(1, 2, 3, 4, 6, 7).get(SCHEMES.indexOf(key.choice(SCHEMES))))));
    return settings;
  }

  /** The case on a box that starts at the origin, which moves to the case's low corner. */
  public Placed on(BoxMesh box) {
    double[] low =
        mesh.find("box")
            .map(key -> key.get("low").vector(box.dimension()))
            .orElse(new double[box.dimension()]);
    return on(box, low, MappedMesh.sides(box), CaseTags.of(box));
  }

  public Placed on(MeshFile file) {
    CaseTags tags = CaseTags.of(file);
    return on(
        file.mesh(),
        new double[file.mesh().dimension()],
        MappedMesh.outerTags(file.mesh(), CaseTags.UNTAGGED),
        tags);
  }

  private Placed on(BaseMesh base, double[] shift, MappedMesh.FaceTags faces, CaseTags tags) {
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
    BaseMesh mapped = new MappedMesh(base, move, faces);
    if (IntStream.range(0, dimension)
        .anyMatch(axis -> !Double.isFinite(mapped.bounds().width(axis)))) {
      throw mesh.find("transform").orElse(mesh).error("must give finite coordinates everywhere.");
    }
    List<Scenario.Blast> blasts =
        root.tables("blast").stream()
            .map(
                blast ->
                    new Scenario.Blast(
                        blast.allowing("position energy").get("position").place(),
                        blast.get("position").vector(dimension),
                        blast.get("energy").above(0, false)))
            .toList();
    return new Placed(
        mapped,
        new Scenario(
            root.find("title").map(CaseValue::text).orElse("case"),
            root.get("region").place(),
            run.find("viscosity")
                .map(key -> VISCOSITIES.get(key.choice(VISCOSITIES.keySet())))
                .orElse(Viscosity.STANDARD),
            root.find("gravity").map(key -> key.vector(dimension)).orElse(new double[dimension]),
            new CaseRegions(root, tags, dimension).regions(),
            blasts,
            new CaseBoundaries(root, tags, dimension).conditions()));
  }
}
