package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.NodeGradients;
import rankine.support.Ints;

/** The velocity's divergence at the nodes of one batch, and the inverse of each zone's volume. */
final class DivergencePlan {
  /** The table's factors, each in all lanes. */
  static final int FACTORS = 1;

  static final int DIVERGENCES = 2;
  static final int ROUGHNESS = 3;

  /** The terms that one loop adds to a slope. */
  private static final int TERMS = 6;

  final Plan plan;

  /** Input: the components of the position, and then those of the velocity. */
  final Region nodes;

  private final NodeGradients table;
  private final int dimension;
  private final Region gradients;

  DivergencePlan(NodeGradients table, int lanes) {
    this.table = table;
    dimension = table.dimension();
    plan = new Plan(lanes);
    nodes = plan.scratch(2 * dimension, 1, table.nodes());
    gradients = plan.scratch(2 * dimension, dimension, table.nodes());
    for (int axis = 0; axis < dimension; axis++) {
      if (Ints.power(table.width(), dimension) == table.nodes()) {
        alongLines(axis);
      } else {
        fromAllNodes(axis);
      }
    }
    Region volume = plan.scratch(1);
    LoopBuilder clear = plan.loop(1);
    clear.walk(volume, 0).store(0, Expr.ZERO);
    clear.end();
    divergences(volume);
    LoopBuilder last = plan.loop(1);
    Expr inverse =
        Expr.of(table.nodes() / table.volume())
            .over(last.walk(volume, 0).load(0).max(Expr.of(Double.MIN_NORMAL * table.nodes() * 8)));
    last.walk(Region.plain(ROUGHNESS), 0).store(2, inverse);
    last.end();
  }

  private Region along(int axis) {
    return new Region(
        gradients.slot(),
        gradients.offset() + axis * gradients.termStride(),
        gradients.fieldStride(),
        gradients.termStride(),
        1);
  }

  /** A tensor-product zone has one small matrix for all lines of nodes. */
  private void alongLines(int axis) {
    int width = table.width();
    Contraction.plan(
        plan,
        LineMatrix.of(width, width, -1, (i, j) -> table.factors()[i * dimension * width + j]),
        nodes,
        along(axis),
        new Contraction.Lines(
            2 * dimension, Ints.power(width, dimension - 1 - axis), Ints.power(width, axis)));
  }

  /** In a simplex, each slope takes all nodes in their order. */
  private void fromAllNodes(int axis) {
    int width = table.width();
    for (int first = 0; first < width; first += TERMS) {
      int count = Math.min(TERMS, width - first);
      LoopBuilder loop = plan.loop(2 * dimension, table.nodes());
      LoopBuilder.Cursor values = loop.walk(nodes.from(first), nodes.fieldStride(), 0);
      LoopBuilder.Cursor factors =
          loop.walk(Region.plain(FACTORS).from(axis * width + first), 0, dimension * width);
      LoopBuilder.Cursor sums = loop.walk(along(axis), gradients.fieldStride(), 1);
      Expr sum = Expr.dot(values.load(0, count, 1), factors.load(0, count, 1));
      sums.store(0, first == 0 ? sum : sum.plus(sums.load(0)));
      loop.end();
    }
  }

  /** d = Σ cofactor(J)_ab ∂v_a/∂ξ_b / det J, or 0 at a corner that has no volume. */
  private void divergences(Region volume) {
    LoopBuilder loop = plan.loop(table.nodes());
    LoopBuilder.Cursor at = loop.walk(gradients, 1);
    Expr[][] rows = new Expr[2 * dimension][];
    Arrays.setAll(
        rows, f -> at.load(f * gradients.fieldStride(), dimension, gradients.termStride()));
    Expr determinant = Expr.dot(cofactors(rows, 0), rows[0]);
    Expr growth = Expr.ZERO;
    for (int a = 0; a < dimension; a++) {
      growth = growth.plus(Expr.dot(cofactors(rows, a), rows[dimension + a]));
    }
    Expr size = determinant.abs();
    loop.walk(Region.plain(DIVERGENCES), 1)
        .store(
            0, Expr.ifLess(size, Expr.of(Double.MIN_NORMAL), Expr.ZERO, growth.over(determinant)));
    LoopBuilder.Cursor sum = loop.walk(volume, 0);
    sum.store(0, sum.load(0).plus(size));
    loop.end();
  }

  private Expr[] cofactors(Expr[][] j, int row) {
    Expr[] next = j[(row + 1) % dimension];
    Expr[] last = j[(row + 2) % dimension];
    Expr[] cofactors = new Expr[dimension];
    Arrays.setAll(
        cofactors,
        b ->
            switch (dimension) {
              case 1 -> Expr.ONE;
              case 2 -> b == row ? next[1 - b] : next[1 - b].negate();
              default ->
                  next[(b + 1) % 3]
                      .times(last[(b + 2) % 3])
                      .minus(next[(b + 2) % 3].times(last[(b + 1) % 3]));
            });
    return cofactors;
  }
}
