package rankine.device.cpu;

import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.ZoneKernels;
import rankine.device.ZoneShape;

/** One thread's conjugate gradients on the local mass blocks of a batch, a lane to a zone. */
final class LocalSolver {
  private final ZoneOperatorPlan mass;
  private final ZoneShape shape;
  private final Frame frame;
  private final int lanes;
  private final int size;
  private final double[] residual;

  /** By lane: (r, z) now, in the iteration before, and where the zone stops. */
  private final double[] current;

  private final double[] previous;
  private final double[] threshold;

  LocalSolver(ZoneOperatorPlan mass, ZoneShape shape, Frame frame) {
    this.mass = mass;
    this.shape = shape;
    this.frame = frame;
    lanes = mass.plan().lanes();
    size = shape.locals() * lanes;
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
    int p = mass.in().scratchIndex(0, lanes);
    int q = mass.out().scratchIndex(0, lanes);
    frame.bind(ZoneOperatorPlan.DATA, weights, batch * shape.points() * lanes);
    Arrays.fill(threshold, 0);
    for (int k = 0; k < size; k++) {
      residual[k] = x[at + k];
      x[at + k] *= inverse[at + k];
      scratch[p + k] = x[at + k];
      threshold[k & (lanes - 1)] += tolerance * tolerance * residual[k] * x[at + k];
    }
    mass.plan().run(frame);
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
    int p = mass.in().scratchIndex(0, lanes);
    int q = mass.out().scratchIndex(0, lanes);
    int curvature = mass.product().scratchIndex(0, lanes);
    for (int lane = 0; lane < lanes; lane++) {
      double beta = isActive(lane) ? current[lane] / previous[lane] : 0;
      for (int k = lane; k < size; k += lanes) {
        scratch[p + k] = residual[k] * inverse[at + k] + beta * scratch[p + k];
      }
      scratch[curvature + lane] = 0;
    }
    mass.plan().run(frame);
    for (int lane = 0; lane < lanes; lane++) {
      if (isActive(lane)) {
        double alpha = current[lane] / scratch[curvature + lane];
        double norm = 0;
        for (int k = lane; k < size; k += lanes) {
          x[at + k] += alpha * scratch[p + k];
          residual[k] -= alpha * scratch[q + k];
          norm += residual[k] * residual[k] * inverse[at + k];
        }
        previous[lane] = current[lane];
        current[lane] = norm;
      }
    }
  }
}
