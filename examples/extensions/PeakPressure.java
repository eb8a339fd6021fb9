package example;

import rankine.device.expr.Expr;
import rankine.physics.PointVariable;

/** The greatest pressure that each point has had at the end of a step. */
public record PeakPressure() implements PointVariable {
  @Override
  public String name() {
    return "peak_pressure";
  }

  @Override
  public Expr update(Expr before, Point point) {
    return before.max(point.pressure());
  }
}
