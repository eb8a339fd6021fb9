package rankine.mesh.partition;

import java.util.Optional;
import java.util.stream.IntStream;
import rankine.mesh.topology.RefinedMesh;

/**
 * Every zone of a mesh dealt to parts, in one process, by the solver's methods.
 *
 * @param parts each zone's part
 * @param cutFaces the faces between zones of different parts
 */
public record WholePartition(int count, int[] parts, long cutFaces, String method) {
  /** By METIS if it is there and the parts get two zones each; otherwise along a Hilbert curve. */
  public static WholePartition of(RefinedMesh mesh, int count, Optional<Metis> metis) {
    long[] zones = mesh.descendants(HilbertCurve.sort(mesh.base()), 0);
    int[] neighbours = mesh.neighbours(zones);
    int faces = mesh.facesPerZone();
    Optional<Metis> usable = metis.filter(_ -> Metis.suits(zones.length, count));
    int[] along =
        usable
            .map(library -> library.partition(neighbours, faces, count))
            .orElseGet(() -> Metis.alongList(zones.length, count));
    int[] parts = new int[zones.length];
    for (int i = 0; i < zones.length; i++) {
      parts[(int) zones[i]] = along[i];
    }
    long cut =
        IntStream.range(0, neighbours.length)
            .filter(k -> neighbours[k] > k / faces && along[neighbours[k]] != along[k / faces])
            .count();
    return new WholePartition(
        count, parts, cut, usable.isPresent() ? "METIS" : "space-filling curve");
  }

  /** The zones in each part. */
  public int[] sizes() {
    int[] sizes = new int[count];
    for (int part : parts) {
      sizes[part]++;
    }
    return sizes;
  }
}
