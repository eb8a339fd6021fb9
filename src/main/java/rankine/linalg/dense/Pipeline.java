package rankine.linalg.dense;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import rankine.device.dense.Block;
import rankine.device.dense.DenseKernels;
import rankine.device.dense.Product;

/**
 * One product's steps on one rank. While a step multiplies, the next one's tiles of A and B arrive
 * and the last tile of C is summed.
 */
final class Pipeline {
  private final GemmPlan plan;
  private final DenseKernels kernels;
  private final List<TileFlow> flows = new ArrayList<>();
  private final MemorySegment inbox;

  Pipeline(
      GemmPlan plan, int rank, DenseKernels kernels, Courier courier, MemorySegment workspace) {
    this.plan = plan;
    this.kernels = kernels;
    long at = 0;
    for (Operand operand : Operand.ALL) {
      long bytes = plan.split().slots(operand) * (long) plan.slotBytes(operand);
      flows.add(new TileFlow(plan, operand, rank, kernels, courier, workspace.asSlice(at, bytes)));
      at += bytes;
    }
    inbox = workspace.asSlice(at);
  }

  /** Returns the bytes received. */
  long run(double alpha, GemmMatrix a, GemmMatrix b, double beta, GemmMatrix c) {
    TileFlow left = flows.get(0);
    TileFlow right = flows.get(1);
    TileFlow result = flows.get(2);
    Triple steps = plan.split().steps();
    Triple step = new Triple(0, 0, 0);
    Block aTile = left.gather(a, step);
    Block bTile = right.gather(b, step);
    Block cTile = result.stored(c, step);
    while (step.m() < steps.m()) {
      left.finish();
      right.finish();
      if (step.k() == 0) {
        cTile = result.isShared() ? result.nextSlot(step) : result.stored(c, step);
      }
      Product product =
          new Product(
              alpha,
              aTile,
              plan.problem().transposeA(),
              bTile,
              plan.problem().transposeB(),
              step.k() > 0 ? 1 : result.isShared() ? 0 : beta,
              cTile);
      Triple next = after(step);
      if (next.m() < steps.m()) {
        aTile = left.isSameTile(step, next) ? aTile : left.gather(a, next);
        bTile = right.isSameTile(step, next) ? bTile : right.gather(b, next);
      }
      multiply(product);
      if (result.isShared() && next.k() == 0) {
        result.finish();
        result.sum(cTile, inbox, beta, result.stored(c, step));
      }
      step = next;
    }
    result.finish();
    return flows.stream().mapToLong(TileFlow::receivedBytes).sum();
  }

  private Triple after(Triple step) {
    Triple steps = plan.split().steps();
    if (step.k() + 1 < steps.k()) {
      return step.with(Axis.K, step.k() + 1);
    }
    return step.n() + 1 < steps.n()
        ? new Triple(step.m(), step.n() + 1, 0)
        : new Triple(step.m() + 1, 0, 0);
  }

  private void multiply(Product product) {
    if (product.multiplyAdds() > 0) {
      kernels.multiply(product, () -> flows.stream().filter(flow -> !flow.advance()).count() == 0);
    } else if (product.beta() != 1) {
      kernels.combine(0, product.c(), product.beta(), product.c());
    }
  }
}
