package rankine.bench.dslash;

import java.util.List;
import java.util.stream.IntStream;
import rankine.bench.Seeded;
import rankine.device.kernel.LatticeShape;

/** Complex numbers at each site of the global lattice, real part first. Any thread may ask. */
@FunctionalInterface
public interface LatticeField {
  /** The reals in a colour vector, which has 3 complex numbers. */
  int COLOUR_REALS = 6;

  /** The reals in a link, which has 9 complex numbers, by rows. */
  int LINK_REALS = 18;

  /** Fills all of {@code values} with the field at a global site. */
  void at(long site, double[] values);

  /** A field that is uniform in [-1, 1), and the same on any process grid. */
  static LatticeField seeded(long seed) {
    return (site, values) -> {
      for (int i = 0; i < values.length; i++) {
        values[i] = Seeded.at(seed, site * values.length + i);
      }
    };
  }

  /** Seeded links in the order F_x, L_x, F_y and so on to L_t. */
  static List<LatticeField> seededLinks() {
    return IntStream.range(0, 2 * LatticeShape.DIRECTIONS)
        .mapToObj(table -> seeded(100L + table))
        .toList();
  }
}
