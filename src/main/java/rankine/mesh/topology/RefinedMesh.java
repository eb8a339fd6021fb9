package rankine.mesh.topology;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;
import rankine.mesh.BaseMesh;

/**
 * A base mesh with each zone halved {@code levels} times along every edge. A zone's number is its
 * base zone's, followed by d bits for each halving, so descendants are numbered consecutively.
 *
 * @param isJoined whether all images of a node or a face on a periodic seam have one number
 */
public record RefinedMesh(BaseMesh base, int levels, boolean isJoined) {
  /** By dimension: the bits of a zone's number that belong to the first axis. */
  private static final long[] FIRST_AXIS = {0, -1L, 0x5555555555555555L, 0x1249249249249249L};

  public RefinedMesh(BaseMesh base, int levels) {
    this(base, levels, false);
  }

  public int dimension() {
    return base.dimension();
  }

  /** The same zones, with one number for all images of a node or a face on a periodic seam. */
  public RefinedMesh joined() {
    return new RefinedMesh(base, levels, !base.periods().isEmpty());
  }

  public long zoneCount() {
    return base.zoneCount() << (dimension() * levels);
  }

  public long baseZone(long zone) {
    return zone >>> (dimension() * levels);
  }

  /** This mesh's zones within those of a coarser level, in their order. */
  public long[] descendants(long[] zones, int level) {
    int bits = dimension() * (levels - level);
    long[] finer = new long[Math.toIntExact((long) zones.length << bits)];
    Arrays.setAll(finer, i -> (zones[i >> bits] << bits) | (i & ((1L << bits) - 1)));
    return finer;
  }

  public int facesPerZone() {
    return base.isSimplicial() ? dimension() + 1 : 2 * dimension();
  }

  /** The reference coordinates of a zone's corners. */
  public double[][] referenceCorners() {
    double[][] corners =
        new double[base.isSimplicial() ? dimension() + 1 : 1 << dimension()][dimension()];
    for (int corner = 0; corner < corners.length; corner++) {
      int axes = base.isSimplicial() ? (1 << corner) >> 1 : corner;
      Arrays.setAll(corners[corner], axis -> (axes >> axis) & 1);
    }
    return corners;
  }

  /**
   * The zone's place along an axis of its base zone. Long.compress is slow until it is optimised.
   */
  private long cell(long zone, int axis) {
    int dimension = dimension();
    long cell = 0;
    for (int level = 0; level < levels; level++) {
      cell |= ((zone >>> (level * dimension + axis)) & 1) << level;
    }
    return cell;
  }

  /** The image of a zone's reference point, under its base zone's geometry. */
  public void position(long zone, double[] reference, double[] image) {
    if (base.isSimplicial()) {
      RefinedSimplex.of(this, zone).position(reference, image);
      return;
    }
    double[] inBase = new double[dimension()];
    for (int axis = 0; axis < inBase.length; axis++) {
      inBase[axis] = ((double) cell(zone, axis) + reference[axis]) / (double) (1L << levels);
    }
    base.position(baseZone(zone), inBase, image);
  }

  public double[] centre(long zone) {
    double[] point = new double[dimension()];
    double[] middle = new double[dimension()];
    Arrays.fill(middle, base.isSimplicial() ? 1.0 / (dimension() + 1) : 0.5);
    position(zone, middle, point);
    return point;
  }

  /** The global numbers of a zone's nodes, the first axis running fastest. */
  public void nodeNumbers(long zone, int degree, long[] numbers) {
    if (base.isSimplicial()) {
      RefinedSimplex.of(this, zone).nodeNumbers(degree, isJoined, numbers);
      return;
    }
    BaseMesh.Lattice lattice = base.lattice(baseZone(zone), (long) degree << levels, isJoined);
    long[] first = new long[dimension()];
    for (int axis = 0; axis < first.length; axis++) {
      first[axis] = cell(zone, axis) * degree;
    }
    long[] point = first.clone();
    for (int node = 0; node < numbers.length; node++) {
      numbers[node] = lattice.number(point);
      for (int axis = 0; axis < point.length && ++point[axis] > first[axis] + degree; axis++) {
        point[axis] = first[axis];
      }
    }
  }

  /**
   * A global number for a zone's face: that of its centre among the nodes of degree 2, or d on a
   * simplex.
   */
  public long faceNumber(long zone, int face) {
    if (base.isSimplicial()) {
      return RefinedSimplex.of(this, zone).faceNumber(face, isJoined);
    }
    long[] point = new long[dimension()];
    for (int axis = 0; axis < point.length; axis++) {
      point[axis] = 2 * cell(zone, axis) + (axis == face / 2 ? face % 2 * 2 : 1);
    }
    return base.lattice(baseZone(zone), 2L << levels, isJoined).number(point);
  }

  /** A face's boundary attribute, or 0. */
  public int boundaryAttribute(long zone, int face) {
    if (base.isSimplicial()) {
      return RefinedSimplex.of(this, zone).boundaryAttribute(face);
    }
    long axis = (FIRST_AXIS[dimension()] & ((1L << (dimension() * levels)) - 1)) << (face / 2);
    boolean onBaseFace = (zone & axis) == face % 2 * axis;
    return onBaseFace ? base.boundaryAttribute(baseZone(zone), face) : 0;
  }

  /** For each face of each of these zones, the index of the zone across it among them, or -1. */
  public int[] neighbours(long[] zones) {
    int faces = facesPerZone();
    int[] across = new int[Math.multiplyExact(zones.length, faces)];
    // A face leaves the table when its second zone comes, so the table holds only a front.
    LongIntHashMap open = new LongIntHashMap();
    for (int k = 0; k < across.length; k++) {
      long number = faceNumber(zones[k / faces], k % faces);
      int slot = open.indexOf(number);
      if (open.indexExists(slot)) {
        int other = open.indexRemove(slot);
        across[k] = other / faces;
        across[other] = k / faces;
      } else {
        open.indexInsert(slot, number, k);
        across[k] = -1;
      }
    }
    return across;
  }
}
