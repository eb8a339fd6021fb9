package rankine.device.gpu.kernels;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.Batching;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.dense.Product;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.CudaCalls.CudaModule;
import rankine.device.gpu.cuda.DeviceScalar;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.ZonePass;
import rankine.support.threads.Background;

/** Launches printed zone passes, and the kernels of rows.cu. */
public final class CudaPassKernels implements PassKernels {
  private static final int THREADS = 256;

  private final CudaDevice device;
  private final int lanes;
  private final int zones;
  private final Kernel sumRows;
  private final Kernel invert;
  private final Kernel largest;
  private final DeviceScalar result;

  private record Address(long value) implements Indices {}

  public CudaPassKernels(CudaDevice device, Batching batching, int zones) {
    this.device = device;
    this.zones = zones;
    lanes = batching.lanes();
    Definitions definitions =
        new Definitions().integer("MAX_COMPONENTS", CgWorkspace.MAX_COMPONENTS);
    CudaModule module =
        device.load(device.build(() -> KernelSource.of("rows", definitions, "rows.cu")).get());
    sumRows = new Kernel(module, "sumRows", device.stream(), THREADS, 0);
    invert = new Kernel(module, "invert", device.stream(), THREADS, 0);
    largest = new Kernel(module, "largest", device.stream(), THREADS, 0);
    result = new DeviceScalar(device.memory());
  }

  private static long address(@Nullable Indices indices) {
    return indices == null ? 0 : ((Address) indices).value();
  }

  @Override
  public Indices indices(int[] values) {
    return new Address(device.memory().ints(values));
  }

  @Override
  public Supplier<Runner> compile(ZonePass pass) {
    LaunchShape shape = PassSource.shape(pass, device.sharedLimit());
    Background<byte[]> code = device.build(() -> PassSource.print(pass, shape, lanes));
    return () -> runner(device.load(code.get()), shape);
  }

  private Runner runner(CudaModule module, LaunchShape shape) {
    Kernel kernel =
        new Kernel(module, "pass", device.stream(), shape.blockThreads(), shape.sharedBytes());
    int groups = Math.ceilDiv(zones, shape.zones());
    int blocks = shape.globalScratch() ? Math.min(groups, device.multiprocessors()) : groups;
    DoubleArray workspace =
        shape.globalScratch()
            ? device.doubles((long) blocks * shape.zones() * shape.scratch())
            : null;
    return (arrays, sources, scalars) -> {
      put(kernel.put(zones).put(workspace), arrays, sources, scalars);
      kernel.launch(blocks);
    };
  }

  private void put(Kernel kernel, List<Array> arrays, List<Source> sources, double[] scalars) {
    for (Array array : arrays) {
      kernel.put(CudaArray.address(array.data(), (long) array.first() * lanes));
      kernel.put(array.perZone());
    }
    for (Source source : sources) {
      kernel.put(address(source.places())).put(CudaArray.address(source.data(), source.offset()));
      kernel.put(source.fieldStride());
    }
    for (double scalar : scalars) {
      kernel.putReal(scalar);
    }
  }

  @Override
  public void sumRows(
      Indices starts,
      Source terms,
      @Nullable Indices held,
      DeviceVector sums,
      @Nullable Product product) {
    sumRows.put(address(starts)).put(address(terms.places())).put(address(held));
    sumRows.put(CudaArray.address(terms.data(), terms.offset())).put(terms.fieldStride());
    sumRows.put(sums.rows()).put(sums.components()).put(sums.stride()).put(sums);
    sumRows.put(product == null ? null : product.x());
    sumRows.put(
        product == null ? 0 : CudaArray.address(product.tally().scalars(), product.tally().sums()));
    sumRows.launch(Math.ceilDiv(sums.rows(), THREADS));
  }

  @Override
  public void invert(DeviceVector vector) {
    invert.put(vector).put(vector.rows()).put(0);
    invert.launch(device.vectorBlocks(vector.rows()));
  }

  @Override
  public double largest(DoubleArray array) {
    largest.put(array).put(array.length()).put(result.array());
    largest.launch(device.vectorBlocks(array.length()));
    return result.take();
  }
}
