package rankine.device.cpu.kernels.vector;

import java.util.Arrays;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.WallKernels;
import rankine.support.threads.Team;

/**
 * Projects the rows on walls. Each thread takes those that it has in the vector kernels, and so in
 * its cache.
 */
public record CpuWallKernels(Projectors projectors, Team team) implements WallKernels {
  @Override
  public void project(DeviceVector vector) {
    int parts = team.partsFor((long) vector.components() * vector.rows(), CpuVectorKernels.GRAIN);
    team.forRanges(
        vector.rows(), parts, (_, from, to) -> project(vector, firstFrom(from), firstFrom(to)));
  }

  private int firstFrom(int row) {
    int found = Arrays.binarySearch(projectors.rows(), row);
    return found < 0 ? -found - 1 : found;
  }

  private void project(DeviceVector vector, int from, int to) {
    double[] data = CpuArray.of(vector.data());
    double[] entries = CpuArray.of(projectors.entries());
    int[] rows = projectors.rows();
    int stride = vector.stride();
    int size = vector.components();
    double[] before = new double[size];
    for (int i = from; i < to; i++) {
      int row = CpuArray.ORIGIN + rows[i];
      for (int c = 0; c < size; c++) {
        before[c] = data[row + c * stride];
      }
      for (int c = 0; c < size; c++) {
        double sum = 0;
        for (int k = 0; k < size; k++) {
          sum = Math.fma(entries[CpuArray.ORIGIN + (i * size + c) * size + k], before[k], sum);
        }
        data[row + c * stride] = sum;
      }
    }
  }

  @Override
  public void pool(DoubleArray scalars, int first, int count) {
    double[] data = CpuArray.of(scalars);
    int from = CpuArray.ORIGIN + first;
    double sum = 0;
    for (int c = 0; c < count; c++) {
      sum += data[from + c];
    }
    Arrays.fill(data, from, from + count, sum);
  }
}
