package rankine.bench.dslash;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import rankine.device.kernel.LatticeShape;
import rankine.linalg.exchange.GhostPlan;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * A periodic 4D lattice in equal boxes, one for each rank. Sites and ranks are numbered x first.
 */
public final class PeriodicLattice {
  private static final int DIRECTIONS = LatticeShape.DIRECTIONS;
  private static final int DEPTH = LatticeShape.DEPTH;

  private final int[] extents;
  private final int[] grid;
  private final int[] origin = new int[DIRECTIONS];
  private final int rank;
  private final int forced;

  /** {@code forced} has a bit for each direction that gets a halo even with one rank along it. */
  public PeriodicLattice(int[] extents, int[] grid, int forced, int rank) {
    this.extents = extents;
    this.grid = grid;
    this.forced = forced;
    this.rank = rank;
    for (int mu = 0, rest = rank; mu < DIRECTIONS; rest /= grid[mu++]) {
      origin[mu] = rest % grid[mu] * extents[mu];
      if (isPartitioned(mu) && extents[mu] < DEPTH) {
        throw new BadInputException(
            "direction %1$c is partitioned, and its halo is %2$d sites deep. Give --%1$cdim %2$d or more.",
            "xyzt".charAt(mu), DEPTH);
      }
    }
  }

  /** Deals the ranks that the given sizes leave over to the directions with size 0, t first. */
  public static int[] completeGrid(int[] given, int ranks) {
    int[] grid = Arrays.stream(given).map(size -> Math.max(1, size)).toArray();
    double fixed = Arrays.stream(grid).asDoubleStream().reduce(1, (a, b) -> a * b);
    int[] free = IntStream.of(3, 2, 1, 0).filter(mu -> given[mu] == 0).toArray();
    if (ranks % fixed != 0 || (free.length == 0 && ranks != fixed)) {
      throw new BadInputException(
          "the grid sizes multiply to %.0f, which does not fit %s. Change them, or the number of ranks.",
          fixed, Text.count(ranks, "rank"));
    }
    for (int left = (int) (ranks / fixed), factor = 2; left > 1; ) {
      if (left % factor == 0) {
        IntBinaryOperator shorter = (best, mu) -> grid[mu] < grid[best] ? mu : best;
        grid[Arrays.stream(free).reduce(shorter).orElseThrow()] *= factor;
        left /= factor;
      } else {
        factor++;
      }
    }
    return grid;
  }

  public int[] extents() {
    return extents;
  }

  public int[] grid() {
    return grid;
  }

  public int[] globalExtents() {
    return IntStream.range(0, DIRECTIONS)
        .map(mu -> Math.multiplyExact(extents[mu], grid[mu]))
        .toArray();
  }

  public boolean isPartitioned(int mu) {
    return grid[mu] > 1 || ((forced >> mu) & 1) == 1;
  }

  /** The sites of a box, which may be too many for an int until memory has been checked. */
  public long sites() {
    return Arrays.stream(extents).asLongStream().reduce(1, Math::multiplyExact);
  }

  /** The sites of one of a direction's two faces of ghosts. */
  long faceSites(int mu) {
    return isPartitioned(mu) ? DEPTH * (sites() / extents[mu]) : 0;
  }

  public long ghosts() {
    return 2 * IntStream.range(0, DIRECTIONS).mapToLong(this::faceSites).sum();
  }

  /** The global coordinates of a site of this rank's box. */
  int[] coordinates(int site) {
    int[] coordinates = new int[DIRECTIONS];
    for (int mu = 0, rest = site; mu < DIRECTIONS; rest /= extents[mu++]) {
      coordinates[mu] = origin[mu] + rest % extents[mu];
    }
    return coordinates;
  }

  /** The global number of the site that is some steps along μ from the given coordinates. */
  long globalSite(int[] coordinates, int direction, int steps) {
    long site = 0;
    for (int mu = DIRECTIONS - 1; mu >= 0; mu--) {
      int extent = extents[mu] * grid[mu];
      site =
          site * extent
              + (mu == direction
                  ? Math.floorMod(coordinates[mu] + steps, extent)
                  : coordinates[mu]);
    }
    return site;
  }

  /** η_μ = (-1)^(sum of the coordinates before μ). */
  static int eta(int[] coordinates, int direction) {
    int sum = 0;
    for (int mu = 0; mu < direction; mu++) {
      sum += coordinates[mu];
    }
    return sum % 2 == 0 ? 1 : -1;
  }

  /** The box's site for a place in a face that begins at the given layer. */
  int faceSite(int direction, int firstLayer, int place) {
    int stride = 1;
    for (int mu = 0; mu < direction; mu++) {
      stride *= extents[mu];
    }
    int layerSites = extents[0] * extents[1] * extents[2] * extents[3] / extents[direction];
    int inLayer = place % layerSites;
    return inLayer % stride
        + stride * (firstLayer + place / layerSites + extents[direction] * (inLayer / stride));
  }

  /** The rank beyond a face: 2 μ is the one before the box, 2 μ + 1 the one after it. */
  private int neighbour(int face) {
    int mu = face / 2;
    int place = origin[mu] / extents[mu];
    int stride = Arrays.stream(grid, 0, mu).reduce(1, (a, b) -> a * b);
    return rank + stride * (Math.floorMod(place + (face % 2 == 0 ? -1 : 1), grid[mu]) - place);
  }

  /** The box as kernels see it, and the messages that fill its ghosts. */
  record Box(LatticeShape shape, GhostPlan plan) {}

  /** A message holds the faces that its receiver gets from its sender, in ascending order. */
  Box box(boolean single) {
    int[] faces =
        IntStream.range(0, 2 * DIRECTIONS).filter(face -> isPartitioned(face / 2)).toArray();
    int[] neighbours = Arrays.stream(faces).map(this::neighbour).distinct().sorted().toArray();
    int[] ghostStarts = new int[2 * DIRECTIONS];
    Arrays.fill(ghostStarts, LatticeShape.NO_HALO);
    int[] starts = new int[neighbours.length + 1];
    int[] sent = new int[(int) ghosts()];
    for (int i = 0, received = 0, packed = 0; i < neighbours.length; i++) {
      for (int face : faces) {
        int mu = face / 2;
        int count = (int) faceSites(mu);
        if (neighbour(face) == neighbours[i]) {
          ghostStarts[face] = received;
          received += count;
        }
        // The rank after this one takes the last layers as its face before, and the other way
        // round.
        for (int place = 0, end = neighbour(face ^ 1) == neighbours[i] ? count : 0;
            place < end;
            place++) {
          sent[packed++] = faceSite(mu, face % 2 == 0 ? extents[mu] - DEPTH : 0, place);
        }
      }
      starts[i + 1] = received;
    }
    int[] signs = IntStream.range(0, DIRECTIONS).map(mu -> eta(origin, mu)).toArray();
    return new Box(
        new LatticeShape(extents, signs, ghostStarts, single),
        new GhostPlan(neighbours, sent, starts, starts));
  }
}
