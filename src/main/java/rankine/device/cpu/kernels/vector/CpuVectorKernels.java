package rankine.device.cpu.kernels.vector;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Expr;
import rankine.device.kernel.VectorKernels;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** Whole-vector operations. Each thread has the same rows of every component. */
public final class CpuVectorKernels implements VectorKernels {
  /** The least entries for which another thread pays. */
  public static final int GRAIN = 4096;

  /** The most entries in one call of generated code. */
  private static final int BLOCK = 1 << 15;

  private static final int RESULT = 1;
  private static final int FIRST_TERM = 2;

  private final Team team;
  private final int lanes;
  private final Frame[] frames;
  private final double[] partials;

  /** By the number of terms. */
  private final @Nullable Plan[] sums = new Plan[MAX_TERMS + 1];

  public CpuVectorKernels(Team team, int simdLanes) {
    this.team = team;
    // Memory sets the pace of these loops, so they are not worth a warm-up of the Vector API.
    lanes = simdLanes <= Processor.lanes() ? simdLanes : 1;
    frames = new Frame[team.size()];
    Arrays.setAll(frames, _ -> new Frame((long) MAX_TERMS * lanes));
    partials = new double[team.size()];
  }

  private int parts(DeviceVector shape) {
    return team.partsFor((long) shape.rows() * shape.components(), GRAIN);
  }

  private Plan sum(int count) {
    Plan plan = sums[count];
    if (plan == null) {
      plan = new Plan(lanes);
      LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
      LoopBuilder.Cursor weights = loop.walk(Region.plain(Frame.SCRATCH), 0);
      Expr sum = Expr.ZERO;
      for (int term = 0; term < count; term++) {
        sum = weights.load(term).fma(loop.walk(Region.plain(FIRST_TERM + term), 1).load(0), sum);
      }
      loop.walk(Region.plain(RESULT), 1).store(0, sum);
      loop.end();
      sums[count] = plan;
    }
    return plan;
  }

  @Override
  public void combine(DeviceVector result, int count, double[] weights, DeviceVector[] terms) {
    for (int term = 0; term < count; term++) {
      requireRoom(terms[term].data(), result);
    }
    requireRoom(result.data(), result);
    Plan plan = sum(count);
    int parts = parts(result);
    int vectors = result.rows() / lanes;
    IntConsumer job =
        part -> {
          Frame frame = frames[part];
          for (int k = 0; k < count * lanes; k++) {
            frame.scratch[CpuArray.ORIGIN + k] = weights[k / lanes];
          }
          int end = Ints.shareStart(vectors, parts, part + 1);
          for (int c = 0; c < result.components(); c++) {
            frame.bind(RESULT, result.data(), c * result.stride());
            for (int term = 0; term < count; term++) {
              frame.bind(FIRST_TERM + term, terms[term].data(), c * result.stride());
            }
            for (int from = Ints.shareStart(vectors, parts, part); from < end; from += BLOCK) {
              frame.range(from, Math.min(end, from + BLOCK));
              plan.run(frame);
            }
          }
        };
    team.run(parts, job);
    combineLastRows(result, count, weights, terms);
  }

  /** Machine code checks no index. */
  private static void requireRoom(DoubleArray array, DeviceVector shape) {
    if (array.length() < (shape.components() - 1L) * shape.stride() + shape.rows()) {
      throw new IllegalArgumentException("the vectors of a sum differ in shape");
    }
  }

  /** Those that fill no SIMD vector; a caller's own layout may have no padding. */
  private void combineLastRows(
      DeviceVector result, int count, double[] weights, DeviceVector[] terms) {
    for (int c = 0; c < result.components(); c++) {
      for (int row = result.rows() / lanes * lanes; row < result.rows(); row++) {
        int at = CpuArray.ORIGIN + c * result.stride() + row;
        double sum = count == 0 ? 0 : weights[0] * CpuArray.of(terms[0].data())[at];
        for (int term = 1; term < count; term++) {
          sum = Math.fma(weights[term], CpuArray.of(terms[term].data())[at], sum);
        }
        CpuArray.of(result.data())[at] = sum;
      }
    }
  }

  @Override
  public void zero(DeviceVector vector) {
    combine(vector, 0, new double[0], new DeviceVector[0]);
  }

  @Override
  public double dot(DeviceVector left, DeviceVector right) {
    double[] a = CpuArray.of(left.data());
    double[] b = CpuArray.of(right.data());
    int parts = parts(left);
    team.run(
        parts,
        part -> {
          double sum = 0;
          for (int c = 0; c < left.components(); c++) {
            int origin = CpuArray.ORIGIN + c * left.stride();
            int end = origin + Ints.shareStart(left.owned(), parts, part + 1);
            for (int i = origin + Ints.shareStart(left.owned(), parts, part); i < end; i++) {
              sum = Math.fma(a[i], b[i], sum);
            }
          }
          partials[part] = sum;
        });
    double sum = 0;
    for (int part = 0; part < parts; part++) {
      sum += partials[part];
    }
    return sum;
  }
}
