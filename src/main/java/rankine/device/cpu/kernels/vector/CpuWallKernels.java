package rankine.device.cpu.kernels.vector;

import java.util.Arrays;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.WallKernels;

/** Projects the rows on walls, which are few beside the interior's. */
public record CpuWallKernels(Projectors projectors) implements WallKernels {
  @Override
  public void project(DeviceVector vector) {
    double[] data = CpuArray.of(vector.data());
    double[] entries = CpuArray.of(projectors.entries());
    int[] rows = projectors.rows();
    int size = vector.components();
    double[] before = new double[size];
    for (int i = 0; i < rows.length; i++) {
      int row = CpuArray.ORIGIN + rows[i];
      for (int c = 0; c < size; c++) {
        before[c] = data[row + c * vector.stride()];
      }
      for (int c = 0; c < size; c++) {
        double sum = 0;
        for (int k = 0; k < size; k++) {
          sum = Math.fma(entries[CpuArray.ORIGIN + (i * size + c) * size + k], before[k], sum);
        }
        data[row + c * vector.stride()] = sum;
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
