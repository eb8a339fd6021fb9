package rankine.device.cpu.kernels.sparse;

import java.util.Arrays;
import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.DeviceVector;
import rankine.device.cpu.kernels.vector.CpuVectorKernels;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.SparseKernels;
import rankine.device.kernel.Tally;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** Assembled matrices on the processor's cores. */
public final class CpuSparseKernels implements SparseKernels {
  /**
   * With fewer entries in slices, a rank keeps to scalar code and does not wait for the SIMD form.
   */
  private static final long WORTH_COMPILING = 1 << 20;

  /** Likewise for the entries of a matrix that several components share. */
  private static final int WORTH_INTERLEAVING = 1 << 16;

  private final Team team;
  private final int lanes;
  private final double[] partials;

  public CpuSparseKernels(Team team, int lanes) {
    this.team = team;
    this.lanes = lanes;
    partials = new double[team.size()];
  }

  @Override
  public CsrBlock block(CsrPattern pattern) {
    return new CpuCsrBlock(pattern, team);
  }

  @Override
  public Fixed fixed(CsrPattern pattern, double[] values, int components) {
    int[] bounds = CpuCsrBlock.deal(pattern, team);
    if (components > 1
        && components <= InterleavedRows.WIDTH
        && lanes >= InterleavedRows.WIDTH
        && values.length >= WORTH_INTERLEAVING) {
      SliceKernel kernel = SliceKernel.interleaved();
      InterleavedRows[] parts = new InterleavedRows[bounds.length - 1];
      team.run(
          parts.length,
          part ->
              parts[part] = new InterleavedRows(pattern, values, bounds[part], bounds[part + 1]));
      return new Fixed(
          (x, y) -> team.run(parts.length, part -> parts[part].multiply(kernel, x, y)), () -> {});
    }

    SlicedRows[] parts = new SlicedRows[bounds.length - 1];
    team.run(
        parts.length,
        part -> parts[part] = new SlicedRows(pattern, values, bounds[part], bounds[part + 1]));
    long sliced = Arrays.stream(parts).mapToLong(SlicedRows::slicedEntries).sum();
    SliceKernel kernel = SliceKernel.of(sliced < WORTH_COMPILING ? 1 : lanes);
    return new Fixed(
        (x, y) -> team.run(parts.length, part -> parts[part].multiply(kernel, x, y)), () -> {});
  }

  private static boolean isWanted(Tally tally, int component) {
    return CpuArray.of(tally.scalars())[CpuArray.ORIGIN + tally.wanted() + component] != 0;
  }

  @Override
  public void addProducts(DeviceVector x, DeviceVector y, Tally tally) {
    int parts = team.partsFor(x.owned(), CpuVectorKernels.GRAIN);
    for (int c = 0; c < x.components(); c++) {
      if (isWanted(tally, c)) {
        int origin = CpuArray.ORIGIN + c * x.stride();
        team.run(
            parts,
            part ->
                partials[part] =
                    dot(
                        CpuArray.of(x.data()),
                        CpuArray.of(y.data()),
                        origin + Ints.shareStart(x.owned(), parts, part),
                        origin + Ints.shareStart(x.owned(), parts, part + 1)));
        for (int part = 0; part < parts; part++) {
          CpuArray.of(tally.scalars())[CpuArray.ORIGIN + tally.sums() + c] += partials[part];
        }
      }
    }
  }

  /** Two sums, as one would wait for each addition. */
  private static double dot(double[] x, double[] y, int from, int to) {
    double even = 0;
    double odd = 0;
    int i = from;
    for (; i < to - 1; i += 2) {
      even += x[i] * y[i];
      odd += x[i + 1] * y[i + 1];
    }
    return even + odd + (i < to ? x[i] * y[i] : 0);
  }
}
