package rankine.io.cases;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rankine.device.expr.Expr;
import rankine.hydro.Scenario;
import rankine.hydro.Simulation;
import rankine.hydro.SimulationBuilder;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.Outside;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.io.OutputFiles;
import rankine.io.format.Unpacked;
import rankine.io.mesh.MeshFile;
import rankine.io.mesh.MeshReader;
import rankine.io.mesh.MeshUse;
import rankine.mesh.BaseMesh;
import rankine.mesh.Bounds;
import rankine.mesh.BoxMesh;
import rankine.mesh.MappedMesh;
import rankine.physics.Material;
import rankine.physics.Physics;
import rankine.physics.Symmetry;
import rankine.physics.Viscosity;
import rankine.physics.ZoneLaws;
import rankine.physics.exact.ExactSolution;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Profile;
import rankine.physics.strength.Solids;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * A case file; docs/reference/cases.md gives the format. What needs the mesh is checked by {@link
 * #on}.
 */
public final class CaseFile {
  private static final int VERSION = 2;
  private static final int LARGEST = 1 << 20;
  private static final int SAMPLE = 1 << 14;

  private final CaseValue root;
  private final CaseValue mesh;
  private final CaseValue run;

  /** A key that stands for a setting, with its value as it would be typed. */
  public record Entry(String where, Setting<?> setting, String text) {
    /** Refuses a value that the setting does not take. */
    public Entry {
      try {
        var _ = setting.parser().apply(text);
      } catch (IllegalArgumentException e) {
        throw new BadInputException(
            Text.format("%s is %s, but must be %s.", where, text, e.getMessage()), e);
      }
    }
  }

  /** A case on its mesh. */
  public record Placed(BaseMesh mesh, Scenario scenario) {}

  /**
   * Reads a case from its text.
   *
   * @param name stands for the file in messages
   * @param overrides the text that some of its parameters have instead
   */
  public CaseFile(String name, String text, Map<String, String> overrides) {
    CaseValue plain = CaseValue.parse(name, text);
    CaseValue version =
        plain
            .find("version")
            .orElseThrow(() -> plain.error("has no version. Begin it with: version = " + VERSION));
    if (version.whole() < 1 || version.whole() > VERSION) {
      throw version.error(
          "is %s, but this release of Rankine reads versions 1 to %s.", version.whole(), VERSION);
    }
    root = plain.with(CaseParameters.read(plain.allowing(CaseKeys.TOP), overrides));
    mesh = root.get("mesh").allowing(CaseKeys.MESH);
    run = root.get("run").allowing(CaseKeys.RUN);
    run.get("final_time");
    var _ = mesh.isTrue("split");
    root.find("remap")
        .map(table -> table.allowing(CaseKeys.REMAP))
        .filter(_ -> CaseBoundaries.remap(root).isEmpty())
        .ifPresent(table -> table.get("target"));
  }

  /**
   * A builder that holds the case's problem, mesh and settings. Later calls override the settings,
   * as flags do.
   *
   * @param notices receives the notes and warnings of the mesh's reader and of the run
   * @throws BadInputException with the file, the line and the cause
   */
  public static SimulationBuilder load(Path file, Notices notices) {
    CaseFile source = new CaseFile(file.toString(), content(file), Map.of());
    Options options = Options.NONE;
    for (Entry entry : source.settings()) {
      options = options.with(entry.setting(), entry.text());
    }
    source.noteRemap(options, notices);
    Optional<Path> path = source.meshPath(file);

    Placed placed =
        path.isPresent()
            ? source.on(path.get().toString(), MeshReader.content(path.get()), options, notices)
            : source.on(Settings.box(options, source.boxDimension()));
    return Simulation.builder(placed.scenario())
        .mesh(placed.mesh())
        .options(options)
        .notices(notices)
        .landOn(source.output(placed.mesh().dimension()).times());
  }

  /** The text of a case file. */
  public static String content(Path file) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > LARGEST) {
        throw new BadInputException(
            "the case %s%s. Give the path of a TOML file.",
            file, Files.exists(file) ? " is not a file of at most 1 MB" : " does not exist");
      }
      return Unpacked.text(file);
    } catch (CharacterCodingException e) {
      throw new BadInputException(
          "the case " + file + " is not text in UTF-8. Save it with that encoding.", e);
    } catch (IOException e) {
      throw OutputFiles.unreadable("the case " + file, e);
    }
  }

  private Symmetry symmetry(int dimension) {

    Symmetry symmetry =
        mesh.find("symmetry").map(key -> key.choice(Symmetry.values())).orElse(Symmetry.PLANAR);
    if (!symmetry.fits(dimension)) {
      throw mesh.get("symmetry")
          .error(
              "needs a %dD mesh, but this one is %dD. A 1D mesh can be cylindrical or spherical, and a 2D mesh axisymmetric.",
              symmetry.radialAxis() + 1, dimension);
    }
    return symmetry;
  }

  /** What the case sets, its box included. */
  public List<Entry> settings() {
    return CaseSettings.of(root, mesh, meshKey());
  }

  /** Says so if the run's remap is the one that its open boundaries have brought. */
  public void noteRemap(Options options, Notices notices) {
    String target = options.get(Settings.REMAP);
    if (CaseBoundaries.remap(root).filter(entry -> entry.text().equals(target)).isPresent()) {
      notices.note(
          "an open boundary needs a remap, and the case names none, so it gets --remap %s.",
          target);
    }
  }

  private CaseValue meshKey() {
    return mesh.either("file", "box");
  }

  /** The place of the key that gives the mesh, for messages. */
  public String whereMesh() {
    return meshKey().where();
  }

  /** For a case whose mesh is a box. */
  public int boxDimension() {
    return CaseSettings.boxZones(meshKey()).size();
  }

  /** The mesh's file, unless the mesh is a box. */
  public Optional<Path> meshPath(Path caseFile) {
    CaseValue key = meshKey();
    try {
      return key.key().equals("file")
          ? Optional.of(caseFile.toAbsolutePath().resolveSibling(key.text()))
          : Optional.empty();
    } catch (InvalidPathException e) {
      throw key.error("is not a usable path (" + e.getReason() + ").");
    }
  }

  /** The output times, the slice and the probes, for a mesh of that dimension. */
  public CaseOutput output(int dimension) {
    return CaseOutput.read(root, dimension);
  }

  /** Its {@code [exact]}, for a mesh of that dimension. */
  public ExactSolution exact(int dimension) {
    if (root.find("exact").isEmpty()) {
      return ExactSolution.NONE;
    }
    CaseValue table = root.get("exact").allowing(CaseKeys.EXACT);
    if (table.keys().isEmpty()) {
      throw table.error(
          "is empty. Give a formula for density, pressure or velocity, or drop the table.");
    }
    Function<CaseValue, Profile> read = key -> key.profile(FormulaParser.events(dimension));
    return new ExactSolution(
        table.find("density").map(read),
        table.find("pressure").map(read),
        table.perAxis("velocity", dimension).stream().map(read).toList());
  }

  /** The case on a box that starts at the origin, which moves to the case's low corner. */
  public Placed on(BoxMesh box) {
    double[] low =
        mesh.find("box")
            .map(key -> key.get("low").vector(box.dimension()))
            .orElse(new double[box.dimension()]);
    return on(box, low, MappedMesh.sides(box), CaseTags.of(box));
  }

  /** The case on the mesh of a file with that name and content. */
  public Placed on(String name, byte[] content, Options options, Notices notices) {
    // Only release 0.1.0 left this off. Its checkpoints hold no masses, so their meshes must not
    // change.
    MeshUse.Boundaries boundaries =
        options.get(Settings.FITS_FIRST_STATE)
            ? MeshUse.Boundaries.CASE
            : MeshUse.Boundaries.STORED_CASE;
    int periodic = Settings.periodicAxes(options);
    MeshUse use =
        new MeshUse(boundaries, mesh.isTrue("split"), CaseBoundaries.named(root), periodic);
    MeshFile file = MeshReader.open(name, content, use, notices);
    CaseTags tags = CaseTags.of(file);
    return on(file.mesh(), new double[file.mesh().dimension()], tags.faces(file), tags);
  }

  private MappedMesh mapped(BaseMesh base, double[] shift, MappedMesh.FaceTags faces) {
    int dimension = base.dimension();
    List<Formula> transform =
        mesh.perAxis("transform", dimension).stream()
            .map(key -> key.formula(FormulaParser.coordinates(dimension)))
            .toList();

    MappedMesh mapped = new MappedMesh(base, new Move(shift, transform), faces);
    // All zones of a small mesh. A large one may not even fit, and set-up checks every zone of it.
    long[] sample =
        base.zoneCount() <= SAMPLE
            ? LongStream.range(0, base.zoneCount()).toArray()
            : new SplittableRandom(0).longs(SAMPLE, 0, base.zoneCount()).toArray();
    Bounds bounds = mapped.bounds(Arrays.stream(sample));
    if (IntStream.range(0, dimension).anyMatch(axis -> !Double.isFinite(bounds.width(axis)))) {
      throw mesh.find("transform").orElse(mesh).error("must give finite coordinates everywhere.");
    }
    long inverted = transform.isEmpty() ? 0 : mapped.invertedZones(Arrays.stream(sample));
    if (inverted > 0) {
      throw mesh.get("transform")
          .error(
              "mirrors or flattens %d of %d zones%s. It must not fold the mesh; if it mirrors all, swap two of its formulas or change the sign of one.",
              inverted, sample.length, sample.length < base.zoneCount() ? " that were tried" : "");
    }
    return mapped;
  }

  private Placed on(BaseMesh base, double[] shift, MappedMesh.FaceTags faces, CaseTags tags) {
    int dimension = base.dimension();
    List<Scenario.Blast> blasts =
        root.tables("blast").stream().map(table -> blast(table, dimension)).toList();
    Symmetry symmetry = symmetry(dimension);
    MappedMesh mapped = mapped(base, shift, faces);
    Map<String, Material> named = CaseRegions.materials(root);
    List<Scenario.Region> regions = new CaseRegions(root, tags, mapped).regions(named);
    Map<Integer, BoundaryCondition> conditions =
        new CaseBoundaries(root, tags, dimension, symmetry, named).conditions();
    List<Material> materials =
        Stream.concat(
                regions.stream().map(region -> region.material().apply(shift)),
                conditions.values().stream()
                    .flatMap(each -> each.outside().flatMap(Outside::material).stream()))
            .distinct()
            .toList();
    CaseSources sources = new CaseSources(root, dimension);
    Physics physics =
        new Physics(
            symmetry,
            run.find("viscosity")
                .map(key -> key.choice(Viscosity.values()))
                .orElse(Viscosity.LIMITED),
            new ZoneLaws(materials.stream().map(Material::law).distinct().toList()),
            sources.constantGravity(),
            _ -> Expr.ZERO,
            CaseOutput.variables(root),
            CaseExplosives.burn(root, materials, dimension),
            new Solids(materials.stream().map(Material::strength).toList()));
    return new Placed(
        mapped,
        new Scenario(
            root.find("title").map(CaseValue::text).orElse("case"),
            root.get("region").place(),
            physics,
            materials,
            regions,
            blasts,
            conditions,
            CaseBoundaries.walls(root, dimension),
            sources.sources(materials),
            Optional.empty()));
  }

  private static Scenario.Blast blast(CaseValue table, int dimension) {
    CaseValue position = table.allowing(CaseKeys.BLAST).get("position");
    return new Scenario.Blast(
        position.place(), position.vector(dimension), table.get("energy").above(0, false));
  }

  private record Move(double[] shift, List<Formula> transform) implements Consumer<double[]> {
    @Override
    public void accept(double[] point) {
      for (int axis = 0; axis < point.length; axis++) {
        point[axis] += shift[axis];
      }
      double[] before = transform.isEmpty() ? point : point.clone();
      for (int axis = 0; axis < transform.size(); axis++) {
        point[axis] = transform.get(axis).applyAsDouble(before);
      }
    }
  }
}
