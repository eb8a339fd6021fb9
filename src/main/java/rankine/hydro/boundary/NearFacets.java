package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rankine.comm.Communicator;
import rankine.device.kernel.SurfaceKernel;
import rankine.mesh.Bounds;
import rankine.mesh.partition.BoxDirectory;

/**
 * Brings a rank the facets of the curved walls round its nodes, from the ranks that have them. A
 * facet is its vertices' numbers in turn, as {@link SurfaceKernel} lays them out.
 */
final class NearFacets {
  private final Communicator comm;
  private final FacetImages images;
  private final int dimension;
  private final List<double[]> facets;
  private final boolean asks;
  private final Bounds facetBox;
  private final Bounds nodeBox;
  private final double unit;

  /** From this rank's facets, and the vertices at which its searches start. Collective. */
  NearFacets(Communicator comm, FacetImages images, List<double[]> facets, List<double[]> nodes) {
    this.comm = comm;
    this.facets = facets;
    this.images = images;
    dimension = images.dimension;
    asks = !nodes.isEmpty();
    facetBox = boxOf(facets);
    nodeBox = boxOf(nodes);
    unit = longest(near(images.tolerance()));
  }

  /** The longest facet at this rank's nodes. Distances count in it, as a mesh may be graded. */
  double unit() {
    return unit;
  }

  /** The facets within so many units of the nodes, and the rings of their corners. Collective. */
  List<double[]> within(double units) {
    return near(units * unit + longest(near(units * unit)));
  }

  /** All ranks' facets that come within a distance of the box of this rank's nodes. Collective. */
  private List<double[]> near(double distance) {
    if (comm.size() == 1 && images.isEmpty()) {
      return facets;
    }
    Bounds wanted =
        new Bounds(
            Arrays.stream(nodeBox.low()).map(x -> x - distance).toArray(),
            Arrays.stream(nodeBox.high()).map(x -> x + distance).toArray());
    int[] partners =
        BoxDirectory.partners(
            comm,
            facets.isEmpty() ? List.of() : List.of(facetBox),
            asks ? images.sources(wanted) : List.of());
    double[][] boxes = comm.exchange(partners, _ -> wanted.corners());
    List<double[]> near = new ArrayList<>();
    int size = dimension * SurfaceKernel.VERTEX;
    for (double[] arrived : comm.exchange(partners, k -> pack(Bounds.ofCorners(boxes[k])))) {
      for (int at = 0; at < arrived.length; at += size) {
        near.add(Arrays.copyOfRange(arrived, at, at + size));
      }
    }
    return near;
  }

  /** This rank's facets, or their images, that reach into a box. */
  private double[] pack(Bounds box) {
    return images
        .near(facets, facetBox, box)
        .filter(facet -> boxOf(List.of(facet)).meets(box))
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  /** The greatest extent along an axis. */
  private double longest(List<double[]> some) {
    double longest = 0;
    for (double[] facet : some) {
      longest = Math.max(longest, boxOf(List.of(facet)).longestSide());
    }
    return longest;
  }

  private Bounds boxOf(List<double[]> some) {
    Bounds box = Bounds.empty(dimension);
    for (double[] vertices : some) {
      for (int at = 0; at < vertices.length; at += SurfaceKernel.VERTEX) {
        box.include(vertices, at);
      }
    }
    return box;
  }
}
