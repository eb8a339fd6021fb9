package rankine.device.cpu.kernels.vector;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;

/** Packs and sums shared rows. */
public record CpuHaloKernels(HaloPlan plan) implements HaloKernels {
  @Override
  public void pack(DeviceVector vector, DoubleArray outgoing) {
    double[] data = CpuArray.of(vector.data());
    double[] out = CpuArray.of(outgoing);
    int[] sent = plan.sent();
    int components = vector.components();
    for (int c = 0; c < components; c++) {
      int origin = CpuArray.ORIGIN + c * vector.stride();
      for (int entry = 0; entry < sent.length; entry++) {
        out[CpuArray.ORIGIN + entry * components + c] = data[origin + sent[entry]];
      }
    }
  }

  @Override
  public void sum(DoubleArray incoming, DeviceVector vector) {
    double[] data = CpuArray.of(vector.data());
    double[] in = CpuArray.of(incoming);
    int components = vector.components();
    for (int c = 0; c < components; c++) {
      for (int i = 0; i < plan.rows().length; i++) {
        int row = CpuArray.ORIGIN + c * vector.stride() + plan.rows()[i];
        double sum = 0;
        for (int k = plan.starts()[i]; k < plan.starts()[i + 1]; k++) {
          int term = plan.terms()[k];
          sum += term == HaloPlan.OWN ? data[row] : in[CpuArray.ORIGIN + term * components + c];
        }
        data[row] = sum;
      }
    }
  }
}
