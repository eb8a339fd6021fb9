package rankine.io.probe;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.hydro.Simulation;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Bounds;
import rankine.mesh.Periods;

/**
 * Adds to some spots all their images that a periodic mesh may hold. One search then finds a spot
 * that the mesh has left behind, so a reading needs no second look at its state.
 */
final class SpotImages {
  private final Periods periods;
  private final MeshBox mesh;

  /** What the last list was made of. */
  private List<Object> key = List.of();

  private List<SamplePoint> all = List.of();

  SpotImages(Simulation simulation) {
    periods = simulation.spaces().periods();
    mesh = new MeshBox(simulation);
  }

  /** After a spot has been put elsewhere. */
  void forget() {
    key = List.of();
  }

  /** The spots, and then their images, each one's nearest first. Collective. */
  List<SamplePoint> with(List<SamplePoint> spots) {
    Bounds box = mesh.now();
    List<SamplePoint> sought =
        spots.stream().filter(spot -> !spot.clings && !(spot.moving && spot.isHeld)).toList();
    List<Object> made = List.of(box, spots, sought);
    if (!made.equals(key)) {
      key = made;
      all = Stream.concat(spots.stream(), sought.stream().flatMap(spot -> of(spot, box))).toList();
    }
    return all;
  }

  private Stream<SamplePoint> of(SamplePoint spot, Bounds box) {
    return periods.between(new Bounds(spot.origin, spot.origin), box).stream()
        .filter(shift -> SmallMatrices.norm(SmallMatrices.plus(shift, -1, spot.shift)) > 0)
        .map(spot::image);
  }

  /**
   * After the search, each spot that no zone holds becomes its first image that one does.
   *
   * @return for each spot, the place in the list of the one that was found
   */
  int[] adopt(List<SamplePoint> spots) {
    int[] sources = IntStream.range(0, spots.size()).toArray();
    for (int k = spots.size(), own = 0; k < all.size(); k++) {
      SamplePoint image = all.get(k);
      if (image.isHeld && !image.original.isHeld) {
        own += spots.subList(own, spots.size()).indexOf(image.original);
        sources[own] = k;
        image.original.become(image);
        forget();
      }
    }
    return sources;
  }
}
