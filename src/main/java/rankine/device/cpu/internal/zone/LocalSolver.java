package rankine.device.cpu.internal.zone;

import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.ZoneKernels;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.device.cpu.internal.codegen.Frame;
import rankine.device.cpu.internal.codegen.Plan;

/** One thread's conjugate gradients on the local mass blocks of a batch, a lane to a zone. */
final class LocalSolver {
  private final Plan mass;
  private final ZoneShape shape;
  private final Frame frame;
  private final int lanes;
  private final int size;
  private final double[] residual;
  private final double[] direction;

  /** Where the scratch array has p · A p, and then p or A p. */
  private final int curvature;

  private final int q;

  /** By lane: (r, z) now, in the iteration before, and where the zone stops. */
  private final double[] current;

  private final double[] previous;
  private final double[] threshold;

  LocalSolver(Plan mass, ZoneShape shape, Frame frame) {
    this.mass = mass;
    this.shape = shape;
    this.frame = frame;
    lanes = mass.lanes();
    size = shape.locals() * lanes;
    curvature = CpuArray.ORIGIN + mass.scratchDoubles();
    q = curvature + lanes;
    direction = new double[size];
    residual = new double[size];
    current = new double[lanes];
    previous = new double[lanes];
    threshold = new double[lanes];
  }

  /** Starts from diag⁻¹ b, which is the answer where the weights vary at most linearly. */
  void solve(
      int batch,
      DoubleArray weights,
      DoubleArray inverseDiagonal,
      double tolerance,
      DoubleArray b) {
    double[] x = CpuArray.of(b);
    double[] inverse = CpuArray.of(inverseDiagonal);
    double[] scratch = frame.scratch;
    int at = CpuArray.ORIGIN + batch * size;
    frame.bindScratch(ZoneOperatorPlan.FIELD, q);
    frame.bindScratch(ZoneOperatorPlan.PRODUCT, curvature);
    frame.bind(ZoneOperatorPlan.DATA, weights, batch * shape.points() * lanes);
    Arrays.fill(threshold, 0);
    for (int k = 0; k < size; k++) {
      residual[k] = x[at + k];
      x[at + k] *= inverse[at + k];
      scratch[q + k] = x[at + k];
      threshold[k & (lanes - 1)] += tolerance * tolerance * residual[k] * x[at + k];
    }
    mass.run(frame);
    Arrays.fill(current, 0);
    for (int k = 0; k < size; k++) {
      residual[k] -= scratch[q + k];
      current[k & (lanes - 1)] += residual[k] * residual[k] * inverse[at + k];
    }
    Arrays.fill(previous, Double.POSITIVE_INFINITY);
    for (int left = ZoneKernels.localIterationLimit(shape); left > 0 && anyActive(); left--) {
      iterate(x, inverse, at);
    }
  }

  private boolean isActive(int lane) {
    return current[lane] > threshold[lane] + ZoneKernels.NEGLIGIBLE_NORM;
  }

  private boolean anyActive() {
    for (int lane = 0; lane < lanes; lane++) {
      if (isActive(lane)) {
        return true;
      }
    }
    return false;
  }

  private void iterate(double[] x, double[] inverse, int at) {
    double[] scratch = frame.scratch;
    for (int lane = 0; lane < lanes; lane++) {
      double beta = isActive(lane) ? current[lane] / previous[lane] : 0;
      for (int k = lane; k < size; k += lanes) {
        direction[k] = residual[k] * inverse[at + k] + (beta == 0 ? 0 : beta * direction[k]);
        scratch[q + k] = direction[k];
      }
      scratch[curvature + lane] = 0;
    }
    mass.run(frame);
    for (int lane = 0; lane < lanes; lane++) {
      if (isActive(lane)) {
        double alpha = current[lane] / scratch[curvature + lane];
        double norm = 0;
        for (int k = lane; k < size; k += lanes) {
          x[at + k] += alpha * direction[k];
          residual[k] -= alpha * scratch[q + k];
          norm += residual[k] * residual[k] * inverse[at + k];
        }
        previous[lane] = current[lane];
        current[lane] = norm;
      }
    }
  }
}
