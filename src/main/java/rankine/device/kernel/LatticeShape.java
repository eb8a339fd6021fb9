package rankine.device.kernel;

import rankine.support.Ints;

/**
 * One rank's box of a periodic 4D lattice, with sites numbered x first.
 *
 * <p>A field holds three complex numbers a site: in double precision as six components, in single
 * as three, each of whose 64-bit words holds two floats. A face of ghosts is three layers deep, and
 * a layer is numbered like the box without the face's direction.
 *
 * @param signs η of each direction at the box's first site
 * @param ghostStarts at 2 μ the first ghost before the box, at 2 μ + 1 the first after it; or
 *     {@link #NO_HALO} where the box wraps around
 */
public record LatticeShape(int[] extents, int[] signs, int[] ghostStarts, boolean single) {
  public static final int DIRECTIONS = 4;
  public static final int DEPTH = 3;
  public static final int NO_HALO = -1;

  /** The complex entries of a link, by rows. */
  public static final int LINK_ENTRIES = 9;

  /** Each table of links is padded to a multiple of this. */
  public static final int LINK_PADDING = 32;

  public int sites() {
    return stride(DIRECTIONS);
  }

  /** The step of the site number in a direction. */
  public int stride(int direction) {
    int stride = 1;
    for (int mu = 0; mu < direction; mu++) {
      stride *= extents[mu];
    }
    return stride;
  }

  public int layerSites(int direction) {
    return sites() / extents[direction];
  }

  public boolean hasHalo(int direction) {
    return ghostStarts[2 * direction] != NO_HALO;
  }

  /** The 64-bit words of a complex number. */
  public int words() {
    return single ? 1 : 2;
  }

  /**
   * Where a table of links begins. Table 2 μ is F_μ and table 2 μ + 1 is L_μ; each has the box's
   * sites, then those of the face before it.
   */
  public int linkStart(int table) {
    int start = 0;
    for (int before = 0; before < table; before++) {
      start +=
          Ints.roundUp(
              sites() + (hasHalo(before / 2) ? DEPTH * layerSites(before / 2) : 0), LINK_PADDING);
    }
    return start;
  }
}
