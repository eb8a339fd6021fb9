package rankine.device.cpu.kernels.sparse;

import java.util.Arrays;
import java.util.stream.Stream;
import rankine.device.DoubleArray;
import rankine.device.cpu.kernels.vector.CpuVectorKernels;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Plan;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.Strips;
import rankine.support.threads.Team;

/** The point function on SIMD code, and loops plain enough for the JIT compiler. */
public final class CpuAssemblyKernels implements AssemblyKernels {
  /** The least points for which another thread pays. */
  private static final int POINT_GRAIN = 128;

  private final Plan plan;
  private final Team team;
  private final Frame[] frames;
  private final double[] largest;

  public CpuAssemblyKernels(Plan plan, Team team) {
    this.plan = plan;
    this.team = team;
    frames =
        Stream.generate(() -> new Frame(plan.scratchDoubles()))
            .limit(team.size())
            .toArray(Frame[]::new);
    largest = new double[team.size()];
  }

  private static int start(Strips strips, int strip) {
    return CpuArray.ORIGIN + (int) (strips.offset() + strip * strips.stride());
  }

  @Override
  public Gather gather(int[] places) {
    return (first, count, strips, source, target) ->
        team.forRanges(
            count,
            team.partsFor((long) count * strips, CpuVectorKernels.GRAIN),
            (_, from, to) -> {
              for (int strip = 0; strip < strips; strip++) {
                copy(
                    places,
                    first + from,
                    first + to,
                    CpuArray.of(source.array()),
                    start(source, strip),
                    CpuArray.of(target.array()),
                    start(target, strip) - first);
              }
            });
  }

  private static void copy(
      int[] places,
      int from,
      int to,
      double[] source,
      int sourceAt,
      double[] target,
      int targetAt) {
    for (int i = from; i < to; i++) {
      target[targetAt + i] = places[i] < 0 ? 0 : source[sourceAt + places[i]];
    }
  }

  @Override
  public void evaluate(int points, DoubleArray inputs, DoubleArray outputs, long outputsAt) {
    int run = PointPlan.VECTORS * plan.lanes();
    team.forRanges(
        Math.ceilDiv(points, run),
        team.partsFor(points, POINT_GRAIN),
        (part, from, to) -> {
          for (int at = from * run; at < to * run; at += run) {
            frames[part].bind(PointPlan.INPUTS, inputs, at);
            frames[part].bind(PointPlan.OUTPUTS, outputs, (int) outputsAt + at);
            plan.run(frames[part]);
          }
          int rates = CpuArray.ORIGIN + (int) outputsAt;
          largest[part] =
              maximum(
                  largest[part],
                  CpuArray.of(outputs),
                  rates + from * run,
                  rates + Math.min(points, to * run));
        });
  }

  private static double maximum(double initial, double[] values, int from, int to) {
    double maximum = initial;
    for (int i = from; i < to; i++) {
      maximum = values[i] > maximum ? values[i] : maximum;
    }
    return maximum;
  }

  @Override
  public double takeLargestRate() {
    double rate = maximum(0, largest, 0, largest.length);
    Arrays.fill(largest, 0);
    return rate;
  }

  @Override
  public void largestOfRuns(int runs, int length, Strips source, Strips target, int step) {
    team.forRanges(
        runs,
        team.partsFor((long) runs * length, CpuVectorKernels.GRAIN),
        (_, from, to) -> {
          for (int run = from; run < to; run++) {
            int at = start(source, 0) + run * length;
            CpuArray.of(target.array())[start(target, 0) + run * step] =
                maximum(0, CpuArray.of(source.array()), at, at + length);
          }
        });
  }

  @Override
  public void spread(Spread sizes, DoubleArray table, Strips coefficients, DoubleArray target) {
    int points = sizes.points();
    int rows = sizes.zones() * sizes.functions();
    team.forRanges(
        rows,
        team.partsFor((long) rows * sizes.terms() * points, CpuVectorKernels.GRAIN),
        (_, from, to) -> {
          for (int row = from; row < to; row++) {
            for (int term = 0; term < sizes.terms(); term++) {
              multiply(
                  points,
                  CpuArray.of(table),
                  CpuArray.ORIGIN + row % sizes.functions() * points,
                  CpuArray.of(coefficients.array()),
                  start(coefficients, term) + row / sizes.functions() * points,
                  CpuArray.of(target),
                  CpuArray.ORIGIN + (row * sizes.terms() + term) * points);
            }
          }
        });
  }

  private static void multiply(
      int count, double[] left, int leftAt, double[] right, int rightAt, double[] out, int outAt) {
    for (int i = 0; i < count; i++) {
      out[outAt + i] = left[leftAt + i] * right[rightAt + i];
    }
  }
}
