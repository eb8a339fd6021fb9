package rankine.hydro.boundary;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.cursors.IntObjectCursor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rankine.device.kernel.SurfaceKernel;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Bounds;
import rankine.mesh.Periods;

/**
 * Repeats the facets of a {@link WallSurface} by the mesh's periods, so that nodes can slide across
 * its seams.
 */
final class FacetImages {
  private final Periods periods;
  private final Bounds mesh;
  final int dimension;

  /** By the position of a node on a seam: that of its first image. */
  private final Map<DoubleArrayList, double[]> firsts = new HashMap<>();

  /** For a mesh within those bounds. */
  FacetImages(Periods periods, Bounds mesh) {
    this.periods = periods;
    this.mesh = mesh;
    dimension = mesh.low().length;
  }

  /** Collective. */
  static FacetImages of(Faces boundary) {
    Spaces spaces = boundary.spaces();
    FacetImages images = new FacetImages(spaces.periods(), spaces.mesh().base().bounds().widened());
    if (!images.isEmpty()) {
      for (IntObjectCursor<double[]> first : spaces.firstImages(boundary.positions())) {
        images.firsts.put(DoubleArrayList.from(boundary.position(first.key)), first.value);
      }
    }
    return images;
  }

  boolean isEmpty() {
    return periods.isEmpty();
  }

  /** By how much a vertex and its image may miss each other. */
  double tolerance() {
    return Periods.TOLERANCE * periods.vectors().stream().mapToDouble(SmallMatrices::norm).sum();
  }

  /** The parts of the mesh whose images lie in a box. */
  List<Bounds> sources(Bounds box) {
    return isEmpty()
        ? List.of(box)
        : periods.between(box, mesh).stream().map(box::shifted).toList();
  }

  /**
   * The facets' images that may reach into a box, or without periods the facets themselves.
   *
   * @param own the facets' bounds
   */
  Stream<double[]> near(List<double[]> facets, Bounds own, Bounds box) {
    if (isEmpty() || facets.isEmpty() || box.width(0) < 0) {
      return facets.stream();
    }
    return periods.between(own, box).stream()
        .flatMap(shift -> facets.stream().map(facet -> moved(facet, shift)));
  }

  /**
   * Each vertex is placed from its first image, so facets that meet at a seam have the same bits
   * there.
   */
  private double[] moved(double[] facet, double[] shift) {
    double[] image = facet.clone();
    for (int at = 0; at < facet.length; at += SurfaceKernel.VERTEX) {
      double[] x = Arrays.copyOfRange(facet, at, at + dimension);
      double[] first = firsts.getOrDefault(DoubleArrayList.from(x), x);
      double[] offset =
          periods.nearest(SmallMatrices.plus(SmallMatrices.plus(x, 1, shift), -1, first));
      System.arraycopy(SmallMatrices.plus(first, 1, offset), 0, image, at, dimension);
    }
    return image;
  }
}
