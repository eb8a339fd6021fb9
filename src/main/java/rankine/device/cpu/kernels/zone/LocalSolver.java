package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.ZoneKernels;

/** Runs the {@link LocalPlans} on each batch until all its zones have converged. */
final class LocalSolver {
  private final Chunks chunks;
  private final int lanes;
  private final Frame[] frames;
  private final Script start;
  private final Script iteration;

  /** Where a frame's scratch array has the solver's own data. */
  private final int own;

  LocalSolver(LocalPlans plans, Chunks chunks) {
    this.chunks = chunks;
    lanes = chunks.lanes;
    own = CpuArray.ORIGIN + plans.direct.orElse(plans.mass).scratchDoubles();
    frames = chunks.frames(own + plans.ownVectors() * lanes);
    for (Frame frame : frames) {
      frame.bindScratch(LocalPlans.OWN, own);
      frame.bindScratch(ZoneOperatorPlan.FIELD, own + LocalPlans.FIELD * lanes);
      frame.bindScratch(ZoneOperatorPlan.PRODUCT, own + LocalPlans.CURVATURE * lanes);
    }
    // A direct solve leaves every lane's excess at zero.
    start =
        plans
            .direct
            .map(plan -> new ScriptBuilder().call(plan))
            .orElseGet(
                () -> new ScriptBuilder().call(plans.guess).call(plans.mass).call(plans.check))
            .build();
    iteration = new ScriptBuilder().call(plans.direction).call(plans.mass).call(plans.step).build();
  }

  void solve(DoubleArray weights, DoubleArray inverseDiagonal, double tolerance, DoubleArray b) {
    chunks.team.run(
        frames.length,
        thread -> {
          Frame frame = frames[thread];
          int at = own + LocalPlans.TOLERANCE * lanes;
          Arrays.fill(frame.scratch, at, at + lanes, tolerance * tolerance);
          frame.bind(ZoneOperatorPlan.DATA, weights, 0);
          frame.bind(LocalPlans.INVERSE_DIAGONAL, inverseDiagonal, 0);
          frame.bind(LocalPlans.X, b, 0);
          for (CpuRestriction part : chunks.parts) {
            if (thread < part.chunks()) {
              solve(frame, part.start(thread), part.start(thread + 1));
            }
          }
        });
  }

  private void solve(Frame frame, int from, int to) {
    int points = chunks.shape.points() * lanes;
    int l2Dofs = chunks.shape.l2Dofs() * lanes;
    int limit = ZoneKernels.localIterationLimit(chunks.shape);
    for (int batch = from; batch < to; batch++) {
      frame.origins[ZoneOperatorPlan.DATA] = CpuArray.ORIGIN + batch * points;
      frame.origins[LocalPlans.INVERSE_DIAGONAL] = CpuArray.ORIGIN + batch * l2Dofs;
      frame.origins[LocalPlans.X] = CpuArray.ORIGIN + batch * l2Dofs;
      start.run(frame);
      for (int left = limit; left > 0 && anyActive(frame.scratch); left--) {
        iteration.run(frame);
      }
    }
  }

  private boolean anyActive(double[] scratch) {
    for (int lane = 0; lane < lanes; lane++) {
      if (scratch[own + LocalPlans.EXCESS * lanes + lane] > 0) {
        return true;
      }
    }
    return false;
  }
}
