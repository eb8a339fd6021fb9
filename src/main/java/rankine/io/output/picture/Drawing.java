package rankine.io.output.picture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.hydro.state.ShownField;
import rankine.io.output.Sampler;
import rankine.io.output.Snapshot;
import rankine.io.plot.Range;
import rankine.mesh.Bounds;
import rankine.mesh.Periods;

/**
 * A snapshot sampled for pictures: finely where zones are few, coarsely where they are many. It is
 * made of tiles. A tile is a zone, or on a periodic mesh each of a zone's images that meets the box
 * in which the mesh began.
 */
final class Drawing {
  private static final List<String> QUANTITIES =
      List.of("density", "speed", "specific internal energy", "pressure");

  /**
   * The quantities that are drawn. Several materials add their numbers, or under a remap the volume
   * fraction of each but the first.
   */
  final List<String> quantities;

  final Snapshot snapshot;
  final List<int[]> simplices;
  final double zonesAcross;
  private final List<Snapshot.Extra> extras;
  private final Sampler sampler;
  private final int points;
  private final Periods periods;
  private final Range[] extents;

  /** Empty if the mesh is not periodic. */
  private final List<Image> images = new ArrayList<>();

  private record Image(int zone, double[] shift) {}

  /** Collective. */
  Drawing(Snapshot snapshot) {
    this.snapshot = snapshot;
    extras =
        snapshot.extras().stream()
            .filter(extra -> !extra.name().equals(ShownField.FRACTION + 1))
            .toList();
    boolean showsNumbers =
        snapshot.materials().all().size() > 1 && extras.size() == snapshot.extras().size();
    quantities =
        Stream.of(
                QUANTITIES,
                extras.stream().map(Snapshot.Extra::title).toList(),
                showsNumbers ? List.of("material") : List.<String>of())
            .flatMap(List::stream)
            .toList();
    int dimension = snapshot.spaces().dimension();
    zonesAcross = Math.pow((double) snapshot.spaces().mesh().zoneCount(), 1.0 / dimension);
    int cuts =
        Math.clamp(
            Math.round((dimension == 3 ? 64 : 256) / zonesAcross), 2, dimension == 3 ? 8 : 32);
    Tessellation tessellation = Tessellation.of(dimension, snapshot.spaces().isSimplicial(), cuts);
    simplices = tessellation.simplices();
    points = tessellation.points().length;
    sampler = new Sampler(snapshot.spaces(), tessellation.points());
    periods = snapshot.spaces().periods();
    extents = IntStream.range(0, dimension).mapToObj(this::findExtent).toArray(Range[]::new);
    Bounds frame =
        new Bounds(
            Arrays.stream(extents).mapToDouble(Range::low).toArray(),
            Arrays.stream(extents).mapToDouble(Range::high).toArray());
    for (int zone = 0; !periods.isEmpty() && zone < snapshot.spaces().zoneCount(); zone++) {
      double[][] x = sampler.values(snapshot.position(), zone);
      Bounds own = Bounds.empty(dimension);
      Arrays.setAll(own.low(), axis -> Arrays.stream(x[axis]).min().orElseThrow());
      Arrays.setAll(own.high(), axis -> Arrays.stream(x[axis]).max().orElseThrow());
      for (double[] shift : periods.between(own, frame)) {
        images.add(new Image(zone, shift));
      }
    }
  }

  private Range findExtent(int axis) {
    if (periods.movesAlong(axis)) {
      Bounds first = snapshot.spaces().mesh().base().bounds();
      return new Range(first.low()[axis], first.high()[axis]);
    }
    return Range.over(
        snapshot.comm(),
        IntStream.range(0, snapshot.spaces().zoneCount())
            .boxed()
            .flatMapToDouble(
                zone -> Arrays.stream(sampler.values(snapshot.position(), zone, axis))));
  }

  /** The span of the picture along an axis. */
  Range extent(int axis) {
    return extents[axis];
  }

  /** The count of this rank's tiles. */
  int tiles() {
    return periods.isEmpty() ? snapshot.spaces().zoneCount() : images.size();
  }

  int zone(int tile) {
    return periods.isEmpty() ? tile : images.get(tile).zone();
  }

  double[] coordinate(int tile, int axis) {
    double[] x = sampler.values(snapshot.position(), zone(tile), axis);
    return periods.isEmpty()
        ? x
        : Arrays.stream(x).map(at -> at + images.get(tile).shift()[axis]).toArray();
  }

  /** The distance from the origin, or from its nearest image. */
  double[] radius(int tile) {
    double[][] x = sampler.values(snapshot.position(), zone(tile));
    for (int point = 0; !periods.isEmpty() && point < points; point++) {
      int own = point;
      double[] origin =
          periods.nearest(Arrays.stream(x).mapToDouble(along -> along[own]).toArray());
      for (int axis = 0; axis < x.length; axis++) {
        x[axis][point] -= origin[axis];
      }
    }
    return lengths(x);
  }

  /** One of {@link #quantities} at a tile's points. */
  double[] quantity(int tile, int which) {
    int zone = zone(tile);
    return switch (which) {
      case 0 -> sampler.values(snapshot.density(), zone, 0);
      case 1 -> lengths(sampler.values(snapshot.velocity(), zone));
      case 2 -> sampler.values(snapshot.energy(), zone, 0);
      case 3 -> snapshot.pressure(sampler, zone);
      default ->
          which - QUANTITIES.size() < extras.size()
              ? sampler.values(extras.get(which - QUANTITIES.size()).values(), zone, 0)
              : snapshot.material(zone, points);
    };
  }

  private static double[] lengths(double[][] vectors) {
    double[] squares = new double[vectors[0].length];
    for (double[] component : vectors) {
      Arrays.setAll(squares, i -> squares[i] + component[i] * component[i]);
    }
    return Arrays.stream(squares).map(Math::sqrt).toArray();
  }
}
