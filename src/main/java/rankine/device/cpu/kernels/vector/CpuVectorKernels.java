package rankine.device.cpu.kernels.vector;

import java.util.Arrays;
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
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.VectorKernels;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** Whole-vector operations. Each thread has the same rows of every component. */
public final class CpuVectorKernels implements VectorKernels {
  /** The least entries for which another thread pays. */
  public static final int GRAIN = 4096;

  /** The most entries in one call of generated code. */
  private static final int BLOCK = 1 << 15;

  private static final double[][] NO_WEIGHTS = {{}};

  private static final int VECTOR = 1;
  private static final int FIRST_TERM = 2;
  private static final int WEIGHTS = FIRST_TERM + MAX_TERMS;

  private final Team team;
  private final int lanes;
  private final Frame[] frames;
  private final double[][] partials;

  /** By the number of terms. */
  private final @Nullable Plan[] sumPlans = new Plan[MAX_TERMS + 1];

  private final @Nullable Plan[] productPlans = new Plan[MAX_TERMS + 1];

  public CpuVectorKernels(Team team, int simdLanes) {
    this.team = team;
    // Memory sets the pace of these loops, so they are not worth a warm-up of the Vector API.
    lanes = simdLanes <= Processor.lanes() ? simdLanes : 1;
    frames = new Frame[team.size()];
    Arrays.setAll(frames, _ -> new Frame((long) MAX_TERMS * lanes));
    partials = new double[team.size()][CgWorkspace.MAX_COMPONENTS * MAX_TERMS];
  }

  /** The SIMD width of loops over whole vectors. */
  public int lanes() {
    return lanes;
  }

  private int parts(DeviceVector shape) {
    return team.partsFor((long) shape.rows() * shape.components(), GRAIN);
  }

  /** scratch[i] += weight × vector × term i; or vector = Σ scratch[i] × term i. */
  private Plan plan(int count, boolean products) {
    @Nullable Plan[] known = products ? productPlans : sumPlans;
    Plan plan = known[count];
    if (plan == null) {
      plan = new Plan(lanes);
      LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
      LoopBuilder.Cursor numbers = loop.walk(Region.plain(Frame.SCRATCH), 0);
      LoopBuilder.Cursor vector = loop.walk(Region.plain(VECTOR), 1);
      Expr[] terms = Expr.vector(count, i -> loop.walk(Region.plain(FIRST_TERM + i), 1).load(0));
      if (products) {
        Expr weighted = vector.load(0).times(loop.walk(Region.plain(WEIGHTS), 1).load(0));
        for (int i = 0; i < count; i++) {
          numbers.store(i, weighted.fma(terms[i], numbers.load(i)));
        }
      } else {
        vector.store(0, Expr.dot(numbers.load(0, count, 1), terms));
      }
      loop.end();
      known[count] = plan;
    }
    return plan;
  }

  private static void bind(
      Frame frame, int component, DeviceVector vector, int count, DeviceVector[] terms) {
    frame.bind(VECTOR, vector.data(), component * vector.stride());
    for (int term = 0; term < count; term++) {
      frame.bind(FIRST_TERM + term, terms[term].data(), component * vector.stride());
    }
  }

  /** Runs a plan over a part's share of so many SIMD vectors. */
  private void sweep(Plan plan, int vectors, int parts, int part) {
    int end = Ints.shareStart(vectors, parts, part + 1);
    for (int from = Ints.shareStart(vectors, parts, part); from < end; from += BLOCK) {
      frames[part].range(from, Math.min(end, from + BLOCK));
      plan.run(frames[part]);
    }
  }

  @Override
  public void combine(DeviceVector result, int count, double[][] weights, DeviceVector[] terms) {
    for (int term = 0; term < count; term++) {
      requireRoom(terms[term].data(), result);
    }
    requireRoom(result.data(), result);
    Plan plan = plan(count, false);
    int parts = parts(result);
    team.run(
        parts,
        part -> {
          for (int c = 0; c < result.components(); c++) {
            double[] own = weights[c % weights.length];
            for (int k = 0; k < count * lanes; k++) {
              frames[part].scratch[CpuArray.ORIGIN + k] = own[k / lanes];
            }
            bind(frames[part], c, result, count, terms);
            sweep(plan, result.rows() / lanes, parts, part);
          }
        });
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
      DeviceVector result, int count, double[][] weights, DeviceVector[] terms) {
    for (int c = 0; c < result.components(); c++) {
      double[] own = weights[c % weights.length];
      for (int row = result.rows() / lanes * lanes; row < result.rows(); row++) {
        int at = CpuArray.ORIGIN + c * result.stride() + row;
        double sum = count == 0 ? 0 : own[0] * CpuArray.of(terms[0].data())[at];
        for (int term = 1; term < count; term++) {
          sum = Math.fma(own[term], CpuArray.of(terms[term].data())[at], sum);
        }
        CpuArray.of(result.data())[at] = sum;
      }
    }
  }

  @Override
  public void zero(DeviceVector vector) {
    combine(vector, 0, NO_WEIGHTS, new DeviceVector[0]);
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
          partials[part][0] = sum;
        });
    double sum = 0;
    for (int part = 0; part < parts; part++) {
      sum += partials[part][0];
    }
    return sum;
  }

  @Override
  public void products(
      DeviceVector vector,
      DeviceVector weights,
      int count,
      DeviceVector[] others,
      double[] products) {
    Plan plan = plan(count, true);
    int parts = parts(vector);
    team.run(
        parts,
        part -> {
          double[] scratch = frames[part].scratch;
          frames[part].bind(WEIGHTS, weights.data(), 0);
          Arrays.fill(partials[part], 0);
          for (int c = 0; c < vector.components(); c++) {
            Arrays.fill(scratch, 0);
            bind(frames[part], c, vector, count, others);
            sweep(plan, vector.stride() / lanes, parts, part);
            for (int k = 0; k < count * lanes; k++) {
              partials[part][c * count + k / lanes] += scratch[CpuArray.ORIGIN + k];
            }
          }
        });
    Arrays.fill(products, 0);
    for (int part = 0; part < parts; part++) {
      for (int k = 0; k < vector.components() * count; k++) {
        products[k] += partials[part][k];
      }
    }
  }
}
