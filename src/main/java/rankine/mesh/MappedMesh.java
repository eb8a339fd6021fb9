package rankine.mesh;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import rankine.mesh.topology.RefinedMesh;
import rankine.mesh.topology.Simplex;

/** A mesh with its points moved and its boundary tagged anew. */
public final class MappedMesh implements BaseMesh {
  private final BaseMesh base;
  private final Consumer<double[]> move;
  private final FaceTags tags;
  private @Nullable Bounds bounds;

  /** The tag of a face on the boundary, and 0 for every other. */
  @FunctionalInterface
  public interface FaceTags {
    int of(long zone, int face);
  }

  /**
   * Walks no zone, so the base may have any size.
   *
   * @param move changes a point in place; several threads may call at once
   */
  public MappedMesh(BaseMesh base, Consumer<double[]> move, FaceTags tags) {
    this.base = base;
    this.move = move;
    this.tags = tags;
  }

  /** The bounds of these zones' corners and centres. */
  public Bounds bounds(LongStream zones) {
    double[] image = new double[base.dimension()];
    Bounds found = Bounds.empty(base.dimension());
    RefinedMesh whole = new RefinedMesh(base, 0);
    double[][] corners = whole.referenceCorners();
    zones.forEach(
        zone -> {
          double[] centre = whole.centre(zone);
          move.accept(centre);
          found.include(centre, 0);
          for (double[] corner : corners) {
            position(zone, corner, image);
            found.include(image, 0);
          }
        });
    return found;
  }

  /**
   * How many of these zones have a Jacobian, by differences at a point inside, that is not
   * positive.
   */
  public long invertedZones(LongStream zones) {
    return zones.filter(zone -> !(jacobian(zone) > 0)).count();
  }

  private double jacobian(long zone) {
    int dimension = dimension();
    double[][] images = new double[dimension + 1][dimension];
    double[] reference = new double[dimension];
    for (int point = 0; point <= dimension; point++) {
      int shifted = point - 1;
      Arrays.setAll(reference, axis -> axis == shifted ? 0.301 : 0.3);
      position(zone, reference, images[point]);
    }
    return Simplex.determinant(dimension, (edge, axis) -> images[edge + 1][axis] - images[0][axis]);
  }

  /** A box's sides, in the order x low, x high, y low and so on, from 1. */
  public static FaceTags sides(BoxMesh box) {
    return (zone, face) -> box.boundaryAttribute(zone, face) == 0 ? 0 : face + 1;
  }

  /** The mesh's own tags on its true boundary, and {@code untagged} where it has none. */
  public static FaceTags outerTags(BaseMesh mesh, int untagged) {
    RefinedMesh whole = new RefinedMesh(mesh, 0).joined();
    int[] across = whole.neighbours(LongStream.range(0, mesh.zoneCount()).toArray());
    int faces = whole.facesPerZone();
    return (zone, face) -> {
      int tag = mesh.boundaryAttribute(zone, face);
      return across[(int) zone * faces + face] >= 0 ? 0 : tag == 0 ? untagged : tag;
    };
  }

  @Override
  public int dimension() {
    return base.dimension();
  }

  @Override
  public boolean isSimplicial() {
    return base.isSimplicial();
  }

  @Override
  public long zoneCount() {
    return base.zoneCount();
  }

  @Override
  public long entityCount(int entityDimension) {
    return base.entityCount(entityDimension);
  }

  /** The mesh's bounds. The first call walks all zones. */
  @Override
  public synchronized Bounds bounds() {
    if (bounds == null) {
      bounds = bounds(LongStream.range(0, zoneCount()));
    }
    return bounds;
  }

  @Override
  public void position(long zone, double[] reference, double[] image) {
    base.position(zone, reference, image);
    move.accept(image);
  }

  @Override
  public Lattice lattice(long zone, long intervals, boolean joined) {
    return base.lattice(zone, intervals, joined);
  }

  @Override
  public Periods periods() {
    return base.periods().mapped(move);
  }

  @Override
  public long joinedCount(int entityDimension) {
    return base.joinedCount(entityDimension);
  }

  @Override
  public int boundaryAttribute(long zone, int face) {
    return tags.of(zone, face);
  }

  /** The generated box that this mesh is an image of, if it is one. */
  public Optional<BoxMesh> box() {
    return base instanceof BoxMesh box ? Optional.of(box) : Optional.empty();
  }
}
