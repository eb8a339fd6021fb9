package rankine.fem.space;

import rankine.mesh.BoxMesh;
import rankine.mesh.topology.RefinedMesh;

/**
 * Places zones on a Z-curve, on which an aligned power of two of places is a box. Refinement
 * numbers siblings that way already. The base zones of a file keep their order.
 */
final class ZoneCurve {
  private ZoneCurve() {}

  static long[] places(RefinedMesh mesh, long[] zones) {
    long[] places = zones.clone();
    if (mesh.base() instanceof BoxMesh box) {
      int bits = mesh.levels() * mesh.dimension();
      long base = -1;
      long shift = 0;
      for (int i = 0; i < zones.length; i++) {
        if (zones[i] >> bits != base) {
          base = zones[i] >> bits;
          shift = (interleave(base, box.cells()) - base) << bits;
        }
        places[i] += shift;
      }
    }
    return places;
  }

  /** The bits of a cell's indices in turn, for as long as each axis has any. */
  private static long interleave(long zone, long[] cells) {
    long place = 0;
    for (int bit = 0, next = 0, before = -1; next > before; bit++) {
      before = next;
      long rest = zone;
      for (long count : cells) {
        if ((count - 1) >> bit > 0) {
          place |= ((rest % count >> bit) & 1) << next++;
        }
        rest /= count;
      }
    }
    return place;
  }
}
