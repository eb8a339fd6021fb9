package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.List;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.ZoneKernels;

/**
 * Runs the {@link LocalPlans} on each batch until all its zones have converged. A call costs as
 * much as an iteration, so a batch's first call makes as many as the batch before it needed.
 */
final class LocalSolver {
  private static final int MOST_ON_TRUST = 4;

  private final Chunks chunks;
  private final int lanes;
  private final Frame[] frames;

  /** By the iterations that follow the first guess. */
  private final Script[] openings = new Script[MOST_ON_TRUST + 1];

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
    for (int count = 0; count < openings.length; count++) {
      ScriptBuilder script = new ScriptBuilder();
      // A direct solve leaves every lane's excess and iterations at zero.
      plans
          .direct
          .map(List::of)
          .orElse(List.of(plans.guess, plans.mass, plans.check))
          .forEach(script::call);
      openings[count] = iterate(script, plans, plans.direct.isPresent() ? 0 : count);
    }
    iteration = iterate(new ScriptBuilder(), plans, 1);
  }

  private static Script iterate(ScriptBuilder script, LocalPlans plans, int count) {
    for (int k = 0; k < count; k++) {
      script.call(plans.direction).call(plans.mass).call(plans.step);
    }
    return script.build();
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
    for (int batch = from, expected = 0; batch < to; batch++) {
      frame.origins[ZoneOperatorPlan.DATA] = CpuArray.ORIGIN + batch * points;
      frame.origins[LocalPlans.INVERSE_DIAGONAL] = CpuArray.ORIGIN + batch * l2Dofs;
      frame.origins[LocalPlans.X] = CpuArray.ORIGIN + batch * l2Dofs;
      openings[expected].run(frame);
      for (int left = limit - expected; left > 0 && largest(frame, LocalPlans.EXCESS) > 0; left--) {
        iteration.run(frame);
      }
      expected = Math.min(MOST_ON_TRUST, (int) largest(frame, LocalPlans.ITERATIONS));
    }
  }

  /** Of a scalar over the lanes, and at least 0. */
  private double largest(Frame frame, int scalar) {
    double largest = 0;
    for (int at = own + scalar * lanes; at < own + (scalar + 1) * lanes; at++) {
      largest = frame.scratch[at] > largest ? frame.scratch[at] : largest;
    }
    return largest;
  }
}
