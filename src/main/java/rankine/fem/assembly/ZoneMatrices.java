package rankine.fem.assembly;

import java.util.Arrays;
import java.util.Optional;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.pass.Passes;
import rankine.fem.space.Spaces;
import rankine.linalg.DenseMatrix;
import rankine.linalg.Machine;

/**
 * A simplex's mass matrix Bᵀ W B for each zone, or its inverse. It has about as many distinct
 * entries as the zone has points.
 */
final class ZoneMatrices {
  /** Up to this size, a pass spells out the product, and only the lower triangle is kept. */
  private static final int MOST_SPELLED = 21;

  private final Spaces spaces;
  private final Machine machine;
  private final DenseMatrix basis;
  private final int size;
  private final DoubleArray entries;

  ZoneMatrices(Spaces spaces, Passes zones, ZoneMap basis) {
    this.spaces = spaces;
    this.basis = basis.expanded();
    machine = zones.machine;
    size = basis.columns();
    entries = zones.array(entries(size));
  }

  /** How many a matrix of that size keeps. */
  static int entries(int size) {
    return size > MOST_SPELLED ? size * size : size * (size + 1) / 2;
  }

  private int place(int i, int j) {
    return size > MOST_SPELLED
        ? i * size + j
        : Math.max(i, j) * (Math.max(i, j) + 1) / 2 + Math.min(i, j);
  }

  /** Their lower triangles by rows, if they are kept so. */
  Optional<DoubleArray> triangles() {
    return Optional.of(entries).filter(_ -> size <= MOST_SPELLED);
  }

  /** Forms them on the host, with these weights at the points. */
  void form(DoubleArray weights, boolean inverts) {
    double[] all = weights.read();
    HostSweep sweep = new HostSweep(spaces, machine.team());
    HostSweep.Output output = sweep.output(entries, entries(size));
    sweep.run(
        block -> {
          double[][] atPoints = block.read(all, basis.rows());
          double[][] table = block.table(entries(size));
          for (int i = 0; i < size; i++) {
            for (int j = 0; j <= i; j++) {
              integrate(i, j, atPoints, table[place(i, j)]);
              System.arraycopy(table[place(i, j)], 0, table[place(j, i)], 0, block.count());
            }
          }
          for (int zone = 0; inverts && zone < block.count(); zone++) {
            invert(table, zone);
          }
          output.put(block, table);
        });
  }

  private void integrate(int i, int j, double[][] weights, double[] sums) {
    Arrays.fill(sums, 0);
    for (int q = 0; q < weights.length; q++) {
      double product = basis.at(q, i) * basis.at(q, j);
      double[] weight = weights[q];
      for (int zone = 0; zone < sums.length; zone++) {
        sums[zone] = Math.fma(product, weight[zone], sums[zone]);
      }
    }
  }

  private void invert(double[][] table, int zone) {
    DenseMatrix inverse = DenseMatrix.of(size, size, (i, j) -> table[place(i, j)][zone]).inverse();
    for (int k = 0; k < size * size; k++) {
      table[place(k / size, k % size)][zone] = inverse.entries()[k];
    }
  }

  /** Sets each field of y to the zone's matrix times that of x. */
  void multiply(PassBuilder pass, Tensor x, Tensor y) {
    if (size > MOST_SPELLED) {
      Tensor rows = pass.array(entries, new int[] {size, 1, 1, size});
      pass.each(at -> at.set(y, Expr.dot(at.fields(rows), at.line(x, 0))));
      return;
    }
    Tensor lower = pass.array(entries, new int[] {entries(size), 1, 1, 1});
    pass.each(
        at -> {
          Expr[] matrix = at.line(lower, 0);
          Expr[] line = at.line(x, 0);
          at.setLine(
              y,
              0,
              Expr.vector(size, i -> Expr.dot(Expr.vector(size, j -> matrix[place(i, j)]), line)));
        });
  }
}
