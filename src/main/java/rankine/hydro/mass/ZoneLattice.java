package rankine.hydro.mass;

/**
 * Zones that lie like those of a box, the first axis running fastest.
 *
 * @param extents the zones along each axis
 * @param orientations as in {@link ZoneFaces}
 */
record ZoneLattice(int[] extents, int[] zones, int[] orientations) {
  int nodes(int degree) {
    int nodes = 1;
    for (int extent : extents) {
      nodes *= extent * degree + 1;
    }
    return nodes;
  }
}
