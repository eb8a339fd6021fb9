package rankine.device.cpu.kernels.fast;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.cpu.kernels.vector.CpuVectorKernels;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Expr;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.FastKernels;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.VectorKernels;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** Each thread has the same rows of every component, and a number for each term in its scratch. */
public final class CpuFastKernels implements FastKernels {
  private static final int MAX_TERMS = VectorKernels.MAX_TERMS;

  /** The most SIMD vectors in one call of generated code. */
  private static final int BLOCK = 1 << 13;

  private static final int VECTOR = 1;
  private static final int WEIGHTS = 2;
  private static final int FIRST_TERM = 3;

  private final Team team;
  private final int lanes;
  private final Frame[] frames;
  private final double[][] partials;

  /** By the number of terms. */
  private final @Nullable Plan[] productPlans = new Plan[MAX_TERMS + 1];

  private final @Nullable Plan[] sumPlans = new Plan[MAX_TERMS + 1];

  public CpuFastKernels(Team team, int simdLanes) {
    this.team = team;
    // Memory sets the pace of these loops, so they are not worth a warm-up of the Vector API.
    lanes = simdLanes <= Processor.lanes() ? simdLanes : 1;
    frames = new Frame[team.size()];
    Arrays.setAll(frames, _ -> new Frame((long) MAX_TERMS * lanes));
    partials = new double[team.size()][CgWorkspace.MAX_COMPONENTS * MAX_TERMS];
  }

  @Override
  public LineSolves lineSolves(LinePlan plan) {
    return new CpuLineSolves(plan, team, lanes);
  }

  /** Against the zone-wise preconditioner, lattices of 5 zones lose and those of 18 win. */
  @Override
  public int leastLatticeZones(int rowsPerZone) {
    return 10;
  }

  @Override
  public double iterationCost(LinePlan plan) {
    return 2.2;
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
      Expr[] terms = new Expr[count];
      Arrays.setAll(terms, i -> loop.walk(Region.plain(FIRST_TERM + i), 1).load(0));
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

  private int parts(DeviceVector shape) {
    return team.partsFor((long) shape.rows() * shape.components(), CpuVectorKernels.GRAIN);
  }

  /** Runs a plan over a thread's share of one component, the padding included. */
  private void sweep(
      Plan plan, int part, int component, DeviceVector vector, int count, DeviceVector[] terms) {
    Frame frame = frames[part];
    frame.bind(VECTOR, vector.data(), component * vector.stride());
    for (int i = 0; i < count; i++) {
      frame.bind(FIRST_TERM + i, terms[i].data(), component * vector.stride());
    }
    int vectors = vector.stride() / lanes;
    int end = Ints.shareStart(vectors, parts(vector), part + 1);
    for (int from = Ints.shareStart(vectors, parts(vector), part); from < end; from += BLOCK) {
      frame.range(from, Math.min(end, from + BLOCK));
      plan.run(frame);
    }
  }

  @Override
  public void products(
      DeviceVector vector,
      DeviceVector weights,
      int count,
      DeviceVector[] others,
      double[] products) {
    Plan plan = plan(count, true);
    team.run(
        parts(vector),
        part -> {
          double[] scratch = frames[part].scratch;
          frames[part].bind(WEIGHTS, weights.data(), 0);
          Arrays.fill(partials[part], 0);
          for (int c = 0; c < vector.components(); c++) {
            Arrays.fill(scratch, 0);
            sweep(plan, part, c, vector, count, others);
            for (int k = 0; k < count * lanes; k++) {
              partials[part][c * count + k / lanes] += scratch[CpuArray.ORIGIN + k];
            }
          }
        });
    Arrays.fill(products, 0);
    for (int part = 0; part < parts(vector); part++) {
      for (int k = 0; k < vector.components() * count; k++) {
        products[k] += partials[part][k];
      }
    }
  }

  @Override
  public void combine(DeviceVector result, int count, double[][] weights, DeviceVector[] terms) {
    Plan plan = plan(count, false);
    team.run(
        parts(result),
        part -> {
          for (int c = 0; c < result.components(); c++) {
            for (int k = 0; k < count * lanes; k++) {
              frames[part].scratch[CpuArray.ORIGIN + k] = weights[c][k / lanes];
            }
            sweep(plan, part, c, result, count, terms);
          }
        });
  }
}
