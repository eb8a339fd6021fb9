package rankine.device.gpu.kernels;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;

/** Launches the halo kernels of vectors.cu. */
public final class CudaHaloKernels implements HaloKernels {
  private final CudaDevice device;
  private final HaloPlan plan;
  private final Kernel pack;
  private final Kernel sum;
  private final long sent;
  private final long rows;
  private final long starts;
  private final long terms;

  public CudaHaloKernels(CudaDevice device, HaloPlan plan) {
    this.device = device;
    this.plan = plan;
    pack = device.vectorKernel("pack");
    sum = device.vectorKernel("sumShared");
    sent = device.memory().ints(plan.sent());
    rows = device.memory().ints(plan.rows());
    starts = device.memory().ints(plan.starts());
    terms = device.memory().ints(plan.terms());
  }

  @Override
  public void pack(DeviceVector vector, DoubleArray outgoing) {
    launch(pack, vector, outgoing, plan.sent().length, sent);
  }

  @Override
  public void sum(DoubleArray incoming, DeviceVector vector) {
    launch(sum, vector, incoming, plan.rows().length, rows);
  }

  private void launch(
      Kernel kernel, DeviceVector vector, DoubleArray message, int count, long list) {
    kernel
        .put(vector)
        .put(message)
        .put(vector.components())
        .put(vector.stride())
        .put(count)
        .put(list)
        .put(starts)
        .put(terms);
    kernel.launch(device.vectorBlocks((long) count * vector.components()));
  }
}
