package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.ZoneShape;

/**
 * Solves a batch's local mass blocks by elimination. For a few unknowns, that costs less than one
 * iteration of {@link LocalPlans}.
 */
final class SmallBlocks {
  private static final int MOST_UNKNOWNS = 4;

  private SmallBlocks() {}

  /** With the slots of {@link LocalPlans}; empty if the blocks are too large. */
  static Optional<Plan> plan(ZoneShape shape, int lanes) {
    if (shape.l2Dofs() > MOST_UNKNOWNS) {
      return Optional.empty();
    }
    int points = shape.points();
    Expr[] weights = Expr.vector(points, Expr::input);
    Expr[][] rows = new Expr[shape.l2Dofs()][];
    Arrays.setAll(rows, i -> Expr.vector(i + 1, j -> entry(shape.localValues(), weights, i, j)));
    Expr[] solution = eliminate(rows, Expr.vector(rows.length, i -> Expr.input(points + i)));
    Plan plan = new Plan(lanes);
    new PointStages(plan, Program.of(List.of(solution)), 1)
        .plan(
            loop ->
                new Ports(
                    loop.walk(Region.plain(ZoneOperatorPlan.DATA), 0),
                    loop.walk(Region.plain(LocalPlans.X), 0),
                    points));
    return Optional.of(plan);
  }

  private record Ports(LoopBuilder.Cursor weights, LoopBuilder.Cursor x, int points)
      implements PointStages.Ports {
    @Override
    public Expr read(int input) {
      return input < points ? weights.load(input) : x.load(input - points);
    }

    @Override
    public void write(int output, Expr value) {
      x.store(output, value);
    }
  }

  /** Σ w ψ_i ψ_j, axis by axis. Entries share their partial sums, as a program holds each once. */
  private static Expr entry(LineMatrix basis, Expr[] weights, int i, int j) {
    if (weights.length == 1) {
      return weights[0];
    }
    int size = basis.columns();
    Expr[] products =
        Expr.vector(basis.rows(), q -> Expr.of(basis.at(q, i % size) * basis.at(q, j % size)));
    return entry(
        basis,
        Expr.vector(
            weights.length / products.length,
            line ->
                Expr.dot(
                    Arrays.copyOfRange(
                        weights, line * products.length, (line + 1) * products.length),
                    products)),
        i / size,
        j / size);
  }

  /** By L D Lᵀ, from the lower triangle. A lane without weights gives zeros. */
  private static Expr[] eliminate(Expr[][] rows, Expr[] b) {
    for (int k = 0; k < b.length; k++) {
      Expr inverse = Expr.ifLess(Expr.ZERO, rows[k][k].abs(), Expr.ONE.over(rows[k][k]), Expr.ZERO);
      for (int i = b.length - 1; i > k; i--) {
        Expr factor = rows[i][k].times(inverse).negate();
        for (int j = k + 1; j <= i; j++) {
          rows[i][j] = factor.fma(rows[j][k], rows[i][j]);
        }
        b[i] = factor.fma(b[k], b[i]);
        rows[i][k] = factor;
      }
      b[k] = b[k].times(inverse);
    }
    for (int k = b.length - 2; k >= 0; k--) {
      for (int i = k + 1; i < b.length; i++) {
        b[k] = rows[i][k].fma(b[i], b[k]);
      }
    }
    return b;
  }
}
