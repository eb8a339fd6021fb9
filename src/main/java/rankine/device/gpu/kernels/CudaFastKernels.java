package rankine.device.gpu.kernels;

import rankine.device.DeviceVector;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.FastKernels;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.VectorKernels;

/** Launches the kernels of vectors.cu on one component at a time. */
public final class CudaFastKernels implements FastKernels {
  private final CudaDevice device;
  private final Kernel combine;
  private final Kernel weightedProducts;
  private final CudaArray totals;

  public CudaFastKernels(CudaDevice device) {
    this.device = device;
    combine = device.vectorKernel("combine");
    weightedProducts = device.vectorKernel("weightedProducts");
    totals = device.memory().doubles((long) CgWorkspace.MAX_COMPONENTS * VectorKernels.MAX_TERMS);
  }

  @Override
  public LineSolves lineSolves(LinePlan plan) {
    return new CudaLineSolves(device, plan);
  }

  /** A lattice takes whole blocks of threads, which about a thousand rows keep busy. */
  @Override
  public int leastLatticeZones(int rowsPerZone) {
    return Math.max(10, 1000 / rowsPerZone);
  }

  /** Long lines make a large 2D mesh, on which the default solver also needs few iterations. */
  @Override
  public double iterationCost(LinePlan plan) {
    return CudaLineSolves.hasLongLines(plan) ? 8 : 3.3;
  }

  private static long address(DeviceVector vector, int component) {
    return CudaArray.address(vector.data(), (long) component * vector.stride());
  }

  private static void putTerms(Kernel kernel, int count, DeviceVector[] terms, int component) {
    for (int i = 0; i < VectorKernels.MAX_TERMS; i++) {
      kernel.put(i < count ? address(terms[i], component) : 0);
    }
  }

  @Override
  public void products(
      DeviceVector vector,
      DeviceVector weights,
      int count,
      DeviceVector[] others,
      double[] products) {
    int pairs = vector.stride() / 2;
    totals.clear();
    for (int c = 0; c < vector.components(); c++) {
      weightedProducts.put(address(vector, c)).put(weights).put(pairs).put(count);
      weightedProducts.put(CudaArray.address(totals, (long) c * count));
      putTerms(weightedProducts, count, others, c);
      weightedProducts.launch(device.vectorBlocks(pairs));
    }
    totals.read(0, products, vector.components() * count);
  }

  @Override
  public void combine(DeviceVector result, int count, double[][] weights, DeviceVector[] terms) {
    int pairs = result.stride() / 2;
    for (int c = 0; c < result.components(); c++) {
      combine.put(address(result, c)).put(pairs).put(count);
      putTerms(combine, count, terms, c);
      for (int i = 0; i < count; i++) {
        combine.putReal(weights[c][i]);
      }
      combine.launch(device.vectorBlocks(pairs));
    }
  }
}
