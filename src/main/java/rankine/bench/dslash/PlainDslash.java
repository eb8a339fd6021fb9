package rankine.bench.dslash;

import java.util.Arrays;
import java.util.List;
import rankine.linalg.Machine;

/** The staggered operator straight from its formula, on global sites: no box, halo or table. */
public record PlainDslash(PeriodicLattice lattice, List<LatticeField> links, LatticeField field) {
  /** The largest difference from a result, over the largest value of Dψ. Collective. */
  public double error(Machine machine, double[][] result) {
    double[] differences = new double[machine.team().size()];
    double[] sizes = new double[differences.length];
    machine
        .team()
        .forRanges(
            result[0].length,
            (part, from, to) -> {
              for (int site = from; site < to; site++) {
                double[] expected = at(lattice.coordinates(site));
                for (int i = 0; i < expected.length; i++) {
                  differences[part] =
                      Math.max(differences[part], Math.abs(expected[i] - result[i][site]));
                  sizes[part] = Math.max(sizes[part], Math.abs(expected[i]));
                }
              }
            });
    double worst = Arrays.stream(differences).max().orElseThrow();
    return machine.comm().max(Double.isNaN(worst) ? Double.POSITIVE_INFINITY : worst)
        / machine.comm().max(Arrays.stream(sizes).max().orElseThrow());
  }

  private double[] at(int[] x) {
    double[] sum = new double[LatticeField.COLOUR_REALS];
    double[] psi = new double[LatticeField.COLOUR_REALS];
    double[] u = new double[LatticeField.LINK_REALS];
    for (int table = 0; table < links.size(); table++) {
      int mu = table / 2;
      int distance = table % 2 == 0 ? 1 : 3;
      int eta = PeriodicLattice.eta(x, mu);
      links.get(table).at(lattice.globalSite(x, mu, 0), u);
      field.at(lattice.globalSite(x, mu, distance), psi);
      addProduct(sum, eta, u, false, psi);
      links.get(table).at(lattice.globalSite(x, mu, -distance), u);
      field.at(lattice.globalSite(x, mu, -distance), psi);
      addProduct(sum, -eta, u, true, psi);
    }
    return sum;
  }

  /** sum += sign U ψ, or sign U† ψ. */
  static void addProduct(double[] sum, int sign, double[] u, boolean dagger, double[] psi) {
    for (int i = 0; i < 3; i++) {
      for (int j = 0; j < 3; j++) {
        double re = dagger ? u[6 * j + 2 * i] : u[6 * i + 2 * j];
        double im = dagger ? -u[6 * j + 2 * i + 1] : u[6 * i + 2 * j + 1];
        sum[2 * i] += sign * (re * psi[2 * j] - im * psi[2 * j + 1]);
        sum[2 * i + 1] += sign * (re * psi[2 * j + 1] + im * psi[2 * j]);
      }
    }
  }
}
