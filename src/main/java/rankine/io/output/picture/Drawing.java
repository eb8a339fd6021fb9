package rankine.io.output.picture;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.hydro.state.ShownField;
import rankine.io.output.Sampler;
import rankine.io.output.Snapshot;
import rankine.io.plot.Range;

/** A snapshot sampled for pictures: finely where zones are few, coarsely where they are many. */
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
  }

  /** The span of the mesh along an axis. Collective. */
  Range extent(int axis) {
    return Range.over(
        snapshot.comm(),
        IntStream.range(0, snapshot.spaces().zoneCount())
            .boxed()
            .flatMapToDouble(zone -> Arrays.stream(coordinate(zone, axis))));
  }

  double[] coordinate(int zone, int axis) {
    return sampler.values(snapshot.position(), zone, axis);
  }

  double[] radius(int zone) {
    return lengths(sampler.values(snapshot.position(), zone));
  }

  /** One of {@link #quantities} at a zone's points. */
  double[] quantity(int zone, int which) {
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
