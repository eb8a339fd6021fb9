package rankine.bench.dslash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.linalg.Machines;
import rankine.linalg.Vector;
import rankine.support.Text;

class DslashTest {
  private static final int[] ONE_RANK = {1, 1, 1, 1};
  private static final int[] EXTENTS = {5, 4, 3, 7};
  private static final List<LatticeField> LINKS = LatticeField.seededLinks();

  private static int[] numbers(String text) {
    return Text.words(text).stream().mapToInt(Integer::parseInt).toArray();
  }

  private static Vector applied(Dslash dslash, Vector field) {
    Vector result = dslash.field();
    dslash.apply(field, result);
    dslash.apply(field, result);
    return result;
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "cpu, 1 2 7 4, 1 1 1 1, 0, false",
    "cpu, 3 4 5 7, 1 1 1 1, 15, false",
    "cpu, 3 4 5 7, 1 1 1 1, 5, true",
    "cpu, 3 3 2 4, 3 2 1 1, 8, false",
    "cpu, 2 3 3 5, 1 1 2 3, 0, true",
    "cuda, 1 2 7 4, 1 1 1 1, 0, false",
    "cuda, 3 4 5 7, 1 1 1 1, 15, true",
    "cuda, 3 3 2 4, 3 1 1 1, 8, false"
  })
  void matchesThePlainLoop(String device, String extents, String grid, int forced, boolean single) {
    int ranks = Arrays.stream(numbers(grid)).reduce(1, (a, b) -> a * b);
    Machines.onRanks(
        ranks,
        device,
        2,
        machine -> {
          PeriodicLattice lattice =
              new PeriodicLattice(numbers(extents), numbers(grid), forced, machine.comm().rank());
          LatticeField source = LatticeField.seeded(7);
          try (Dslash dslash = new Dslash(machine, lattice, single, LINKS)) {
            double[][] result = dslash.read(applied(dslash, dslash.field(source)));
            PlainDslash plain = new PlainDslash(lattice, LINKS, source);
            assertEquals(0, plain.error(machine, result), single ? 1e-6 : 1e-14);
            result[5][0] += 0.01;
            assertTrue(plain.error(machine, result) > 1e-4);
          }
          return true;
        });
  }

  @Test
  void oneForwardLinkGivesTheSignOfTheFormula() {
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          List<LatticeField> links =
              new ArrayList<>(
                  Collections.<LatticeField>nCopies(8, (_, values) -> Arrays.fill(values, 0)));
          // L_y has 2i in row 0, column 1, and ψ is the site's number in colour 1.
          links.set(3, (_, values) -> Arrays.setAll(values, i -> i == 3 ? 2 : 0));
          try (Dslash dslash =
              new Dslash(machine, new PeriodicLattice(EXTENTS, ONE_RANK, 0, 0), false, links)) {
            double[][] result =
                dslash.read(
                    applied(
                        dslash,
                        dslash.field(
                            (site, values) ->
                                Arrays.setAll(values, i -> i == 2 ? (double) site : 0))));
            assertEquals(2 * 15, result[1][0]);
            assertEquals(-2 * 16, result[1][1]);
          }
          return true;
        });
  }

  /** Re (φ, D ψ) = -Re (D φ, ψ) for all φ and ψ, which for a complex-linear D means D† = -D. */
  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void isAntiHermitian(String device) {
    Machines.onRanks(
        2,
        device,
        1,
        machine -> {
          try (Dslash dslash =
              new Dslash(
                  machine,
                  new PeriodicLattice(EXTENTS, new int[] {2, 1, 1, 1}, 4, machine.comm().rank()),
                  false,
                  LINKS)) {
            Vector phi = dslash.field(LatticeField.seeded(2));
            Vector psi = dslash.field(LatticeField.seeded(3));
            double product = phi.dot(applied(dslash, psi));
            assertNotEquals(0, product, 1);
            assertEquals(-product, applied(dslash, phi).dot(psi), 1e-10);
          }
          return true;
        });
  }

  /** G v, or G† v, for a unitary G(x): a seeded reflection after seeded phases. */
  private static double[] rotated(long site, double[] vector, boolean dagger) {
    double[] w = new double[9];
    LatticeField.seeded(4).at(site, w);
    double norm = Arrays.stream(w, 0, 6).map(value -> value * value).sum();
    double[] g = new double[18];
    for (int i = 0; i < 3; i++) {
      for (int j = 0; j < 3; j++) {
        double re =
            (i == j ? 1 : 0) - 2 * (w[2 * i] * w[2 * j] + w[2 * i + 1] * w[2 * j + 1]) / norm;
        double im = -2 * (w[2 * i + 1] * w[2 * j] - w[2 * i] * w[2 * j + 1]) / norm;
        g[6 * i + 2 * j] = re * Math.cos(w[6 + j]) - im * Math.sin(w[6 + j]);
        g[6 * i + 2 * j + 1] = re * Math.sin(w[6 + j]) + im * Math.cos(w[6 + j]);
      }
    }
    double[] result = new double[6];
    PlainDslash.addProduct(result, 1, g, dagger, vector);
    return result;
  }

  /** G(x) U(x) G(x + d μ)†, a column at a time. */
  private static LatticeField transformed(PeriodicLattice lattice, int table) {
    return (site, values) -> {
      double[] u = new double[18];
      LINKS.get(table).at(site, u);
      long far =
          lattice.globalSite(lattice.coordinates((int) site), table / 2, table % 2 == 0 ? 1 : 3);
      for (int j = 0; j < 3; j++) {
        double[] unit = new double[6];
        unit[2 * j] = 1;
        double[] column = new double[6];
        PlainDslash.addProduct(column, 1, u, false, rotated(far, unit, true));
        column = rotated(site, column, false);
        for (int i = 0; i < 3; i++) {
          System.arraycopy(column, 2 * i, values, 6 * i + 2 * j, 2);
        }
      }
    };
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void isGaugeCovariant(String device) {
    PeriodicLattice lattice = new PeriodicLattice(EXTENTS, ONE_RANK, 9, 0);
    LatticeField psi = LatticeField.seeded(5);
    LatticeField turned =
        (site, values) -> {
          psi.at(site, values);
          System.arraycopy(rotated(site, values, false), 0, values, 0, 6);
        };
    Machines.on(
        device,
        1,
        new SingleProcess(),
        machine -> {
          try (Dslash plain = new Dslash(machine, lattice, false, LINKS);
              Dslash gauged =
                  new Dslash(
                      machine,
                      lattice,
                      false,
                      IntStream.range(0, 8)
                          .mapToObj(table -> transformed(lattice, table))
                          .toList())) {
            double[][] before = plain.read(applied(plain, plain.field(psi)));
            double[][] after = gauged.read(applied(gauged, gauged.field(turned)));
            for (int site = 0; site < lattice.sites(); site++) {
              assertArrayEquals(
                  rotated(site, colours(before, site), false), colours(after, site), 1e-12);
            }
          }
          return true;
        });
  }

  private static double[] colours(double[][] field, int site) {
    return Arrays.stream(field).mapToDouble(reals -> reals[site]).toArray();
  }

  @ParameterizedTest
  @CsvSource({"0 0 0 0, 12, 1 3 2 2", "2 0 0 1, 6, 2 1 3 1", "1 2 1 1, 2, 1 2 1 1"})
  void spareRanksGoToTheOpenDirections(String given, int ranks, String expected) {
    assertArrayEquals(numbers(expected), PeriodicLattice.completeGrid(numbers(given), ranks));
  }
}
