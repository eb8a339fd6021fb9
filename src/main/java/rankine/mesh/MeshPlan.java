package rankine.mesh;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * A mesh before it is built: a base, its refinements before and after partitioning, and a split.
 */
public record MeshPlan(
    BaseMesh base, int serialLevels, int parallelLevels, Partitioning partitioning) {
  /**
   * A box with that many zones on each rank: blocks as cubic as can be, refined as often as can be.
   */
  public static MeshPlan perRank(double[] widths, long zonesPerRank, int ranks) {
    int dimension = widths.length;
    int levels = Long.numberOfTrailingZeros(zonesPerRank) / dimension;
    int[] grid = rankGrid(ranks, dimension);
    long[] block = factors(zonesPerRank >> (levels * dimension), dimension);
    long[] cells = new long[dimension];
    Arrays.setAll(cells, axis -> grid[axis] * block[dimension - 1 - axis]);
    return new MeshPlan(new BoxMesh(cells, widths), 0, levels, new Partitioning.Blocks(grid));
  }

  /** The ranks along each axis of a grid that is as cubic as can be. */
  public static int[] rankGrid(int ranks, int dimension) {
    return Arrays.stream(factors(ranks, dimension)).mapToInt(Math::toIntExact).toArray();
  }

  /** Each factor is the largest divisor not above the rounded root of what is left. */
  private static long[] factors(long product, int count) {
    long[] factors = new long[count];
    long rest = product;
    for (int i = 0; i < count; i++) {
      long divisor = i == count - 1 ? rest : Math.round(Math.pow((double) rest, 1.0 / (count - i)));
      while (rest % divisor != 0) {
        divisor--;
      }
      factors[i] = divisor;
      rest /= divisor;
    }
    return factors;
  }

  /** The plan of a box, with these axes as {@link BoxMesh#periodic}. */
  public MeshPlan periodicAlong(int axes) {
    BoxMesh box = (BoxMesh) base;
    return new MeshPlan(
        new BoxMesh(box.cells(), box.widths(), axes), serialLevels, parallelLevels, partitioning);
  }

  public int dimension() {
    return base.dimension();
  }

  public int levels() {
    return serialLevels + parallelLevels;
  }

  public BigInteger serialZones() {
    return BigInteger.valueOf(base.zoneCount()).shiftLeft(dimension() * serialLevels);
  }

  public BigInteger zones() {
    return serialZones().shiftLeft(dimension() * parallelLevels);
  }

  /** The nodes of the continuous space of that degree, of which those on a seam count once. */
  public BigInteger distinctNodes(int degree) {
    return nodes(degree, base::joinedCount);
  }

  /** The nodes that are stored for that space, with each image of those on a seam. */
  public BigInteger nodes(int degree) {
    return nodes(degree, base::entityCount);
  }

  /** With so many of the base's vertices, edges, faces and cells, by their dimension. */
  private BigInteger nodes(int degree, IntToLongFunction entities) {
    BigInteger intervals = BigInteger.valueOf(degree).shiftLeft(levels());
    BigInteger size = BigInteger.ZERO;
    BigInteger inside = BigInteger.ONE;
    for (int entity = 0; entity <= dimension(); entity++) {
      size = size.add(inside.multiply(BigInteger.valueOf(entities.applyAsLong(entity))));
      // An entity of dimension k has (n - 1)^k points inside, or on a simplex (n - 1) choose k.
      BigInteger step = BigInteger.valueOf(base.isSimplicial() ? entity + 1 : 1);
      inside = inside.multiply(intervals.subtract(step)).divide(step);
    }
    return size;
  }

  /** The zones of the busiest rank, if the serial zones are dealt as evenly as the split allows. */
  public BigInteger zonesPerRank(int ranks) {
    BigInteger even = ceilDiv(serialZones(), ranks);
    if (partitioning instanceof Partitioning.Cartesian(int[] slabs)
        && base instanceof BoxMesh box
        && Arrays.stream(slabs).reduce(1, Math::multiplyExact) == ranks) {
      even = BigInteger.ONE;
      for (int axis = 0; axis < slabs.length; axis++) {
        BigInteger cells = BigInteger.valueOf(box.cells()[axis]).shiftLeft(serialLevels);
        even = even.multiply(ceilDiv(cells, slabs[axis]));
      }
    }
    return even.shiftLeft(dimension() * parallelLevels);
  }

  private static BigInteger ceilDiv(BigInteger total, int parts) {
    return total.add(BigInteger.valueOf(parts - 1L)).divide(BigInteger.valueOf(parts));
  }
}
