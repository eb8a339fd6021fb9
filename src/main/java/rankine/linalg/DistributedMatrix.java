package rankine.linalg;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.CsrBlock;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.SparseKernels;
import rankine.device.kernel.Tally;
import rankine.linalg.exchange.GhostPlan;

/**
 * A sparse matrix whose rows are spread over the ranks, in a device's memory. It acts on each
 * component of a vector by itself. The local block is multiplied while the ghosts travel.
 */
public final class DistributedMatrix implements Operator, AutoCloseable {
  private final Layout domain;
  private final Layout range;
  private final SparseKernels kernels;
  private final SparseKernels.Fixed local;
  private final @Nullable NonLocal nonLocal;

  /** The entries in other ranks' columns. Their product covers only the rows that have any. */
  private static final class NonLocal {
    final GhostExchange exchange;
    final CsrBlock block;
    final CsrBlock.Product product;
    final DoubleArray sums;
    final HaloKernels scatter;

    NonLocal(Layout range, MatrixRows rows, GhostPlan plan, SparseKernels kernels) {
      Device device = range.machine().device();
      int count = rows.border().length;
      exchange = new GhostExchange(range.machine(), plan, range.components());
      block = rows.nonLocal().interleaved(range.components()).upload(kernels);
      product = block.product();
      sums = device.doubles((long) count * range.components());
      scatter = device.haloKernels(HaloPlan.adding(new int[0], rows.border()));
    }

    void finish(Vector y) {
      product.apply(exchange.finish(), 0, sums, 0);
      scatter.sum(sums, y.local());
    }
  }

  /** Copies the rows to the machine's device, for vectors of that many components. Collective. */
  public DistributedMatrix(Machine machine, MatrixRows rows, int components) {
    domain = rows.columns().layout(machine, components);
    range = rows.rows().layout(machine, components);
    kernels = machine.device().sparseKernels();
    local = kernels.fixed(rows.local().pattern(), rows.local().values(), components);
    GhostPlan plan = GhostPlan.of(machine.comm(), rows.columns(), rows.ghosts());
    nonLocal = plan.neighbours().length == 0 ? null : new NonLocal(range, rows, plan, kernels);
  }

  /** The layout of x in y = A x. */
  public Layout domain() {
    return domain;
  }

  /** The layout of y in y = A x. */
  public Layout range() {
    return range;
  }

  /** The size of this rank's message buffers. */
  public long haloBytes() {
    return nonLocal == null ? 0 : nonLocal.exchange.bufferBytes();
  }

  /** y = A x, on the owned rows of two different vectors. Collective. */
  public void multiply(Vector x, Vector y) {

    if (x == y || !fits(x, domain) || !fits(y, range)) {
      throw new IllegalArgumentException("x and y must be different vectors that fit the matrix");
    }
    if (nonLocal != null) {
      nonLocal.exchange.start(x.local());
    }
    local.product().accept(x.local(), y.local());
    if (nonLocal != null) {
      nonLocal.finish(y);
    }
  }

  private static boolean fits(Vector vector, Layout layout) {
    return vector.layout().owned() == layout.owned()
        && vector.layout().components() == layout.components();
  }

  @Override
  public void apply(Vector x, Vector y, Tally tally) {
    multiply(x, y);
    kernels.addProducts(x.local(), y.local(), tally);
  }

  /** Conjugate gradients on this matrix, scaled by {@link MatrixRows#diagonal}. */
  public ConjugateGradient solver(double[] diagonal, ConjugateGradient.Stop stop) {
    Vector inverse = range.withComponents(1).vector();
    inverse.write(new double[][] {Arrays.stream(diagonal).map(value -> 1 / value).toArray()});
    return new ConjugateGradient(range, this, inverse, null, stop);
  }

  /** Only the messages of a product, so that they can be timed. Collective. */
  public void exchange(Vector x) {
    if (nonLocal != null) {
      nonLocal.exchange.start(x.local());
      nonLocal.exchange.finish();
    }
  }

  @Override
  public void close() {
    local.release().run();
    if (nonLocal != null) {
      nonLocal.block.close();
      nonLocal.exchange.close();
    }
  }
}
