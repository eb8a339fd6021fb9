package rankine.device.cpu.internal.vector;

import java.util.Arrays;
import rankine.device.DeviceVector;
import rankine.device.VectorKernels;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.support.Ints;
import rankine.support.Team;

/** Whole-vector operations, in loops plain enough for the JIT compiler to vectorise. */
public final class CpuVectorKernels implements VectorKernels {
  /** The least entries for which another thread pays. */
  public static final int GRAIN = 4096;

  /** Entries combined at a time, so that the result stays in the first-level cache. */
  private static final int BLOCK = 1024;

  private final Team team;
  private final double[] partials;

  public CpuVectorKernels(Team team) {
    this.team = team;
    partials = new double[team.size()];
  }

  /** Gives each thread the same rows of every component, as array indices. */
  private int forRows(DeviceVector shape, int rows, Team.RangeBody body) {
    int parts = team.partsFor((long) rows * shape.components(), GRAIN);
    team.run(
        parts,
        part -> {
          for (int c = 0; c < shape.components(); c++) {
            int origin = CpuArray.ORIGIN + c * shape.stride();
            body.run(
                part,
                origin + Ints.shareStart(rows, parts, part),
                origin + Ints.shareStart(rows, parts, part + 1));
          }
        });
    return parts;
  }

  @Override
  public void combine(DeviceVector result, int count, double[] weights, DeviceVector[] terms) {
    double[] out = CpuArray.of(result.data());
    forRows(
        result,
        result.rows(),
        (_, from, to) -> {
          for (int start = from; start < to; start += BLOCK) {
            int end = Math.min(to, start + BLOCK);
            scale(out, weights[0], CpuArray.of(terms[0].data()), start, end);
            for (int term = 1; term < count; term++) {
              add(out, weights[term], CpuArray.of(terms[term].data()), start, end);
            }
          }
        });
  }

  private static void scale(double[] out, double weight, double[] term, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = weight * term[i];
    }
  }

  private static void add(double[] out, double weight, double[] term, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = Math.fma(weight, term[i], out[i]);
    }
  }

  @Override
  public void zero(DeviceVector vector) {
    forRows(
        vector,
        vector.rows(),
        (_, from, to) -> Arrays.fill(CpuArray.of(vector.data()), from, to, 0));
  }

  @Override
  public double dot(DeviceVector left, DeviceVector right) {
    double[] a = CpuArray.of(left.data());
    double[] b = CpuArray.of(right.data());
    Arrays.fill(partials, 0);
    int parts =
        forRows(
            left,
            left.owned(),
            (part, from, to) -> {
              double sum = 0;
              for (int i = from; i < to; i++) {
                sum = Math.fma(a[i], b[i], sum);
              }
              partials[part] += sum;
            });
    double sum = 0;
    for (int part = 0; part < parts; part++) {
      sum += partials[part];
    }
    return sum;
  }
}
