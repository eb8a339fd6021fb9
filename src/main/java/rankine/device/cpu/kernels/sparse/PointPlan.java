package rankine.device.cpu.kernels.sparse;

import rankine.device.cpu.kernels.zone.PointStages;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.PointProgram;

/** A point function on one run of points that lie side by side. */
public final class PointPlan {
  public static final int INPUTS = 1;
  public static final int OUTPUTS = 2;

  /** The vectors in a run, whose working set then stays in the first-level cache. */
  public static final int VECTORS = 8;

  private PointPlan() {}

  public static Plan of(PointProgram program, int lanes) {
    Plan plan = new Plan(lanes);
    int stride = program.stride() / lanes;
    new PointStages(plan, program.function(), VECTORS)
        .plan(
            loop -> {
              LoopBuilder.Cursor inputs = loop.walk(Region.plain(INPUTS), 1);
              LoopBuilder.Cursor outputs = loop.walk(Region.plain(OUTPUTS), 1);
              return new PointStages.Ports() {
                @Override
                public Expr read(int input) {
                  return inputs.load(input * stride);
                }

                @Override
                public void write(int output, Expr value) {
                  outputs.store(output * stride, value);
                }
              };
            });
    return plan;
  }
}
