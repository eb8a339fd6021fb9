package rankine.device.gpu.kernels;

import jcuda.driver.CUmodule;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.NodeGradients;
import rankine.device.kernel.RoughnessKernels;

/** Launches the kernels of roughness.cu. */
public final class CudaRoughness implements RoughnessKernels {
  private static final int THREADS = 128;

  private final Kernel differentiate;
  private final Kernel average;
  private final Kernel compare;
  private final int zones;
  private final int zoneNodes;
  private final long nodeRows;
  private final long others;
  private final long starts;
  private final long places;
  private final DoubleArray factors;
  private final DoubleArray shares;
  private final DoubleArray divergences;
  private final DoubleArray volumes;
  private final DoubleArray result;

  public CudaRoughness(CudaDevice device, CUmodule module, Mesh mesh) {
    differentiate = new Kernel(module, "differentiate", device.stream(), THREADS, 0);
    average = new Kernel(module, "average", device.stream(), THREADS, 0);
    compare = new Kernel(module, "compare", device.stream(), THREADS, 0);
    zones = mesh.restriction().zones();
    zoneNodes = mesh.restriction().nodeRows().length;
    nodeRows = device.memory().ints(mesh.restriction().nodeRows());
    others = device.memory().ints(mesh.gradients().others());
    starts = device.memory().ints(mesh.starts());
    places = device.memory().ints(mesh.places());
    factors = device.doubles(mesh.gradients().factors());
    shares = device.doubles(mesh.shares());
    divergences = device.doubles(zoneNodes);
    volumes = device.doubles(zoneNodes);
    result = device.doubles(mesh.restriction().batching().length(zones, ROUGHNESS.count()));
  }

  public static KernelSource source(NodeGradients gradients, int lanes) {
    return KernelSource.of(
        "roughness",
        new Definitions()
            .integer("DIM", gradients.dimension())
            .integer("NODES", gradients.nodes())
            .integer("WIDTH", gradients.width())
            .integer("LANES", lanes)
            .real("VOLUME", gradients.volume()),
        "roughness.cu");
  }

  @Override
  public void average(DeviceVector position, DeviceVector velocity, DeviceVector means) {
    differentiate.put(zoneNodes).put(position.stride()).put(nodeRows).put(others).put(factors);
    differentiate.put(position).put(velocity).put(divergences).put(volumes);
    differentiate.launch(Math.ceilDiv(zoneNodes, THREADS));
    average.put(means.rows()).put(starts).put(places).put(shares).put(divergences).put(means);
    average.launch(Math.ceilDiv(means.rows(), THREADS));
  }

  @Override
  public void compare(DeviceVector means) {
    compare.put(zones).put(nodeRows).put(divergences).put(volumes).put(means).put(result);
    compare.launch(Math.ceilDiv(zones, THREADS));
  }

  @Override
  public DoubleArray result() {
    return result;
  }
}
