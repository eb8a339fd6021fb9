package rankine.device.cpu.kernels.vector;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Plan;
import rankine.device.kernel.CgKernels;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.VectorKernels;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** The vector work of conjugate gradients. Each thread keeps the same rows throughout. */
public final class CpuCgKernels implements CgKernels {
  /** Rows handled for all components in turn, so that the diagonal is fetched once. */
  private static final int BLOCK = 8192;

  private final CgWorkspace work;
  private final VectorPlans plans;
  private final VectorKernels vectors;
  private final Team team;
  private final double[] scalars;
  private final int lanes;
  private final int components;
  private final int parts;
  private final Frame[] frames;
  private final double[][] partials;
  private final double[] alphas = new double[CgWorkspace.MAX_COMPONENTS];
  private final double[] betas = new double[CgWorkspace.MAX_COMPONENTS];
  private final boolean[] busy = new boolean[CgWorkspace.MAX_COMPONENTS];
  private final IntConsumer directionJob = this::directionPart;
  private final IntConsumer residualJob = this::residualPart;

  /** The right-hand side, while a solve starts. */
  private @Nullable DeviceVector given;

  private Plan direction;

  public CpuCgKernels(CgWorkspace work, VectorPlans plans, VectorKernels vectors, Team team) {
    this.work = work;
    this.plans = plans;
    this.vectors = vectors;
    this.team = team;
    scalars = CpuArray.of(work.scalars());
    lanes = plans.residual.lanes();
    direction = plans.direction;
    components = work.x().components();
    parts = team.partsFor((long) components * work.x().rows(), CpuVectorKernels.GRAIN);
    frames = Stream.generate(() -> new Frame(3L * lanes)).limit(parts).toArray(Frame[]::new);
    partials = new double[parts][16];
  }

  private double get(int place, int component) {
    return scalars[CpuArray.ORIGIN + place + component];
  }

  private void set(int place, int component, double value) {
    scalars[CpuArray.ORIGIN + place + component] = value;
  }

  @Override
  public void start(DeviceVector b) {
    // Machine code checks no index.
    if (b.data().length() < work.r().data().length()) {
      throw new IllegalArgumentException(
          "the right-hand side is shorter than the solver's vectors");
    }
    given = b;
    Arrays.fill(scalars, 0);
    for (int c = 0; c < components; c++) {
      set(CgWorkspace.CURRENT, c, 1);
      busy[c] = true;
    }
    sweepResidual(CgWorkspace.norm(0));
    given = null;
  }

  @Override
  public void direction(int iteration) {
    int norm = CgWorkspace.norm(iteration);
    for (int c = 0; c < components; c++) {
      if (iteration == 0 && get(CgWorkspace.THRESHOLD, c) == 0) {
        set(CgWorkspace.THRESHOLD, c, work.tolerance() * work.tolerance() * get(norm, c));
      }
      boolean active = get(norm, c) > get(CgWorkspace.THRESHOLD, c);
      double rz = active ? get(work.jacobi() ? norm : norm + CgWorkspace.RZ_AFTER_NORM, c) : 0;
      alphas[c] = get(CgWorkspace.ALPHA, c);
      betas[c] = active && iteration > 0 ? rz / get(CgWorkspace.PREVIOUS, c) : 0;
      busy[c] = active || alphas[c] != 0 || iteration == 0;
      set(CgWorkspace.CURRENT, c, rz);
      set(CgWorkspace.CURVATURE, c, 0);
      set(CgWorkspace.ITERATIONS, c, get(CgWorkspace.ITERATIONS, c) + (active ? 1 : 0));
    }
    direction =
        work.jacobi()
            ? iteration == 0 ? plans.firstJacobiDirection : plans.jacobiDirection
            : iteration == 0 ? plans.firstDirection : plans.direction;
    team.run(parts, directionJob);
  }

  private void directionPart(int part) {
    Frame frame = frames[part];
    for (int from = start(part), end = start(part + 1); from < end; from += BLOCK) {
      for (int c = 0; c < components; c++) {
        if (busy[c]) {
          bind(frame, c);
          frame.range(from / lanes, Math.min(end, from + BLOCK) / lanes);
          direction.run(frame);
        }
      }
    }
  }

  @Override
  public void residual(int iteration) {
    for (int c = 0; c < components; c++) {
      double rz = get(CgWorkspace.CURRENT, c);
      busy[c] = rz != 0;
      alphas[c] = busy[c] ? rz / get(CgWorkspace.CURVATURE, c) : 0;
      set(CgWorkspace.ALPHA, c, alphas[c]);
      set(CgWorkspace.PREVIOUS, c, rz);
    }
    sweepResidual(CgWorkspace.norm(iteration + 1));
  }

  private void sweepResidual(int norm) {
    team.run(parts, residualJob);
    double[] r = CpuArray.of(work.r().data());
    double[] inverse = CpuArray.of(work.inverseDiagonal().data());
    for (int c = 0; c < components; c++) {
      double sum = 0;
      for (int part = 0; part < parts; part++) {
        sum += partials[part][c];
      }
      for (int row = wholeOwned(); busy[c] && row < work.r().owned(); row++) {
        double value = r[CpuArray.ORIGIN + c * work.r().stride() + row];
        sum += value * value * inverse[CpuArray.ORIGIN + row];
      }
      set(norm, c, sum);
      set(norm + CgWorkspace.RZ_AFTER_NORM, c, 0);
    }
  }

  /** The owned rows that fill whole trips of the loop; the few others are summed one by one. */
  private int wholeOwned() {
    return work.r().owned() / DeviceVector.PADDING * DeviceVector.PADDING;
  }

  private void residualPart(int part) {
    Frame frame = frames[part];
    int trip = VectorPlans.UNROLL * lanes;
    int sum = CpuArray.ORIGIN + VectorPlans.SUM * lanes;
    Arrays.fill(partials[part], 0);
    for (int from = start(part), end = start(part + 1), to; from < end; from = to) {
      boolean counts = from < wholeOwned();
      to = Math.min(counts ? Math.min(end, wholeOwned()) : end, from + BLOCK);
      for (int c = 0; c < components; c++) {
        if (busy[c]) {
          bind(frame, c);
          frame.range(from / trip, to / trip);
          (given == null ? plans.residual : plans.start).run(frame);
          for (int lane = 0; counts && lane < lanes; lane++) {
            partials[part][c] += frame.scratch[sum + lane];
          }
        }
      }
    }
  }

  private int start(int part) {
    return DeviceVector.PADDING
        * Ints.shareStart(work.x().stride() / DeviceVector.PADDING, parts, part);
  }

  private void bind(Frame frame, int component) {
    int at = component * work.x().stride();
    frame.bind(VectorPlans.X, (given == null ? work.x() : given).data(), at);
    frame.bind(VectorPlans.R, work.r().data(), at);
    frame.bind(VectorPlans.P, work.p().data(), at);
    frame.bind(VectorPlans.Q, work.q().data(), at);
    frame.bind(VectorPlans.INVERSE_DIAGONAL, work.inverseDiagonal().data(), 0);
    for (int lane = CpuArray.ORIGIN; lane < CpuArray.ORIGIN + lanes; lane++) {
      frame.scratch[VectorPlans.ALPHA * lanes + lane] = alphas[component];
      frame.scratch[VectorPlans.BETA * lanes + lane] = betas[component];
      frame.scratch[VectorPlans.SUM * lanes + lane] = 0;
    }
  }

  @Override
  public void finish(int iterations, DeviceVector solution) {
    double[][] weights = new double[components][];
    Arrays.setAll(weights, c -> new double[] {1, get(CgWorkspace.ALPHA, c)});
    vectors.combine(solution, 2, weights, new DeviceVector[] {work.x(), work.p()});
  }
}
