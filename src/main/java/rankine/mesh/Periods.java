package rankine.mesh;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rankine.linalg.SmallMatrices;
import rankine.support.BadInputException;

/**
 * The translations under which a periodic mesh repeats: all sums of whole multiples of its periods.
 * A mesh is stored cut open, so a point on a seam has an image on each side.
 */
public final class Periods {
  /** Those of a mesh that is not periodic. */
  public static final Periods NONE = new Periods(List.of());

  /** Images may be out of place by this share of a period, as in a file with six digits. */
  public static final double TOLERANCE = 1e-5;

  /** A period's component below this share of its length is round-off. */
  private static final double NOISE = 1e-9;

  /** A direction that no plane of a real mesh is perpendicular to, which orders points. */
  private static final double[] ASLANT = {0.7548776662, 0.5698402910, 0.3247179572};

  private final List<Period> basis;
  private final double[][] vectors;
  private final double[][] gram;

  /** A point on a seam, and its image on the other side. */
  public record Period(double[] from, double[] to) {
    /** From the point to its image. */
    public double[] vector() {
      double[] vector = SmallMatrices.plus(to, -1, from);
      double noise = NOISE * SmallMatrices.norm(vector);
      return Arrays.stream(vector).map(part -> Math.abs(part) < noise ? 0 : part).toArray();
    }
  }

  /** The periods must be linearly independent. */
  public Periods(List<Period> basis) {
    this.basis = List.copyOf(basis);
    vectors = basis.stream().map(Period::vector).toArray(double[][]::new);
    gram =
        SmallMatrices.matrix(vectors.length, (i, j) -> SmallMatrices.dot(vectors[i], vectors[j]));
  }

  /**
   * The shortest independent ones of these; empty unless all others are among their translations.
   */
  public static Optional<Periods> spanning(List<Period> all) {
    Periods found = NONE;
    for (Period period :
        all.stream()
            .sorted(Comparator.comparingDouble(each -> SmallMatrices.norm(each.vector())))
            .toList()) {
      double[] vector = period.vector();
      double[] across =
          SmallMatrices.plus(vector, -1, found.combine(found.coordinates(vector), vector.length));
      if (SmallMatrices.norm(across) > TOLERANCE * SmallMatrices.norm(vector)) {
        found = new Periods(Stream.concat(found.basis.stream(), Stream.of(period)).toList());
      } else if (!found.isTranslation(vector)) {
        return Optional.empty();
      }
    }
    return Optional.of(found);
  }

  /** Returns these axes, a bit for each, unless a mesh of that dimension lacks one of them. */
  public static int checkedAxes(int axes, int dimension) {
    if (axes >> dimension != 0) {
      throw new BadInputException(
          "a %dD mesh cannot be periodic along %s. Drop that axis from --periodic, or from the case's periodic.",
          dimension, axes >> 2 != 0 ? "z" : "y");
    }
    return axes;
  }

  /** A point's place in an order that no translation changes. */
  public static double along(double[] point) {
    return SmallMatrices.dot(point, ASLANT);
  }

  public boolean isEmpty() {
    return vectors.length == 0;
  }

  /** The periods. */
  public List<double[]> vectors() {
    return List.of(vectors);
  }

  /** Whether any period has a part along that axis. */
  public boolean movesAlong(int axis) {
    return Arrays.stream(vectors).anyMatch(vector -> vector[axis] != 0);
  }

  /** The periods of the mesh whose points are moved so, in place. */
  Periods mapped(Consumer<double[]> move) {
    List<Period> moved =
        basis.stream().map(each -> new Period(each.from.clone(), each.to.clone())).toList();
    moved.forEach(each -> List.of(each.from, each.to).forEach(move));
    return new Periods(moved);
  }

  /** The multiples of the periods whose sum comes nearest to a vector. */
  private double[] coordinates(double[] vector) {
    return SmallMatrices.solve(gram, SmallMatrices.times(vectors, vector));
  }

  private double[] combine(double[] multiples, int dimension) {
    double[] sum = new double[dimension];
    for (int k = 0; k < vectors.length; k++) {
      sum = SmallMatrices.plus(sum, multiples[k], vectors[k]);
    }
    return sum;
  }

  /** The translation that a vector rounds to. Vectors that round alike give the same bits. */
  public double[] nearest(double[] vector) {
    return combine(Arrays.stream(coordinates(vector)).map(Math::rint).toArray(), vector.length);
  }

  /** Whether a vector is one of the translations, within the {@link #TOLERANCE}. */
  public boolean isTranslation(double[] vector) {
    double longest = Arrays.stream(vectors).mapToDouble(SmallMatrices::norm).max().orElse(0);
    return SmallMatrices.norm(SmallMatrices.plus(vector, -1, nearest(vector)))
        <= TOLERANCE * longest;
  }

  /**
   * The translations after which one box meets another, the shortest first. Both must be finite.
   */
  public List<double[]> between(Bounds from, Bounds to) {
    int dimension = from.low().length;
    double[] least = SmallMatrices.plus(to.low(), -1, from.high());
    double[] most = SmallMatrices.plus(to.high(), -1, from.low());
    Bounds range = Bounds.empty(vectors.length);
    for (int corner = 0; corner < 1 << dimension; corner++) {
      int ends = corner;
      double[] vector = new double[dimension];
      Arrays.setAll(vector, axis -> ((ends >> axis) & 1) == 0 ? least[axis] : most[axis]);
      range.include(coordinates(vector), 0);
    }
    Stream<double[]> multiples = Stream.of(new double[0]);
    for (int k = 0; k < vectors.length; k++) {
      long first = (long) Math.floor(range.low()[k]);
      long last = (long) Math.ceil(range.high()[k]);
      multiples =
          multiples.flatMap(
              some ->
                  LongStream.rangeClosed(first, last)
                      .mapToObj(next -> SmallMatrices.flat(some, new double[] {(double) next})));
    }
    return multiples
        .map(each -> combine(each, dimension))
        .filter(
            shift ->
                IntStream.range(0, dimension)
                    .allMatch(axis -> least[axis] <= shift[axis] && shift[axis] <= most[axis]))
        .sorted(Comparator.comparingDouble(SmallMatrices::norm))
        .toList();
  }

  /** A point's images in a box or just beside it, the nearest to the point first. */
  public List<double[]> images(double[] point, Bounds box) {
    return between(new Bounds(point, point), box.widened()).stream()
        .map(shift -> SmallMatrices.plus(point, 1, shift))
        .toList();
  }
}
