package rankine.hydro;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.Wall;
import rankine.mesh.topology.RefinedMesh;
import rankine.physics.Material;
import rankine.physics.Physics;
import rankine.physics.Problem;
import rankine.physics.Sources;
import rankine.physics.Symmetry;
import rankine.physics.formula.Profile;
import rankine.support.BadInputException;

/**
 * The one model of a problem: a case file and a {@link Problem} both become this. Each {@code
 * where} is a place in the case file, for messages.
 *
 * @param materials in the order of their numbers; empty if a problem chooses them by place
 * @param regions the last that holds a zone's centre gives the zone its material and state. Under a
 *     remap, a zone that their surfaces cut gets a share of each
 * @param boundaries by boundary tag, for every tag of the mesh
 * @param walls the one-sided ones
 * @param sources beside those of the physics
 * @param laghos present for a {@link Problem}
 */
public record Scenario(
    String name,
    String where,
    Physics physics,
    List<Material> materials,
    List<Region> regions,
    List<Blast> blasts,
    Map<Integer, BoundaryCondition> boundaries,
    List<Wall> walls,
    Sources sources,
    Optional<LaghosConventions> laghos) {
  /** Chooses points, by their unrefined zone and their place. */
  @FunctionalInterface
  public interface Extent {
    /** Whether the point is among them. Several threads may call it at once. */
    boolean holds(long baseZone, double[] x);
  }

  /**
   * What some zones hold at t = 0.
   *
   * @param extent all zones, if there is none
   * @param material by a zone's centre
   * @param heat the pressure, or else the specific internal energy
   */
  public record Region(
      String where,
      Optional<Extent> extent,
      Function<double[], Material> material,
      Profile density,
      Profile heat,
      boolean isPressure,
      List<Profile> velocity) {
    /** Whether a case's region starts with a velocity. */
    public boolean moves() {
      return !velocity.stream().allMatch(Profile::isZero);
    }
  }

  /** Energy that the gas gains at a point. */
  public record Blast(String where, double[] position, double energy) {}

  /**
   * The scenario of a problem on a mesh of that dimension.
   *
   * @throws BadInputException if the problem does not exist there
   */
  public static Scenario of(Problem problem, int dimension) {
    LaghosConventions laghos = LaghosConventions.of(problem, dimension);
    return new Scenario(
        problem.name(),
        LaghosConventions.where(problem),
        Physics.of(problem, dimension),
        List.of(),
        List.of(LaghosConventions.region(problem, dimension)),
        List.of(),
        Map.of(),
        List.of(),
        Sources.NONE,
        Optional.of(laghos));
  }

  /** Whether it is free of {@link LaghosConventions}. */
  public boolean isCase() {
    return laghos.isEmpty();
  }

  /** Whether any region of a case starts with a velocity. */
  public boolean moves() {
    return regions.stream().anyMatch(Region::moves);
  }

  /** Whether material may cross any boundary. */
  public boolean isOpen() {
    return boundaries.values().stream().anyMatch(condition -> condition.outside().isPresent());
  }

  /** Whether any wall moves. */
  public boolean hasPistons() {
    return !conditions().stream()
        .flatMap(each -> each.velocity().stream())
        .allMatch(Profile::isZero);
  }

  /** The distinct conditions, in the order of their first tags. */
  public List<BoundaryCondition> conditions() {
    return new TreeMap<>(boundaries).values().stream().distinct().toList();
  }

  /** A case's condition on the faces with that tag. */
  public BoundaryCondition conditionOf(int tag) {
    return Objects.requireNonNull(boundaries.get(tag));
  }

  public Symmetry symmetry() {
    return physics.symmetry();
  }

  /** Refuses a mesh of another dimension than the scenario's. */
  Scenario on(int dimension) {
    if (physics.dimension() != dimension || !symmetry().fits(dimension)) {
      throw new BadInputException(
          "%s: the axes or the symmetry of the case do not fit this %dD mesh. Give it its own mesh.",
          where, dimension);
    }
    return this;
  }

  /** The last region that holds the zone's centre. */
  public Optional<Region> regionOf(RefinedMesh mesh, long zone) {
    int number = regionAt(mesh.baseZone(zone), mesh.centre(zone));
    return number < 0 ? Optional.empty() : Optional.of(regions.get(number));
  }

  /** The place in the list of the last region that holds a point of that unrefined zone, or -1. */
  public int regionAt(long baseZone, double[] x) {
    int number = regions.size() - 1;
    while (number >= 0
        && regions.get(number).extent().isPresent()
        && !regions.get(number).extent().get().holds(baseZone, x)) {
      number--;
    }
    return number;
  }
}
