package rankine.device.gpu.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.CudaCalls.CudaModule;
import rankine.device.gpu.cuda.DeviceScalar;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.ResidentSolver;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.Tally;
import rankine.device.kernel.ZoneKernels;

/** Launches the zone kernels. */
final class CudaZoneKernels implements ZoneKernels {
  /** The host holds so many entries of the restriction while they go to the GPU. */
  private static final int ENTRIES_AT_A_TIME = 1 << 20;

  private final CudaDevice device;
  private final ZoneSources sources;
  private final Map<String, CudaModule> modules;
  private final Restriction restriction;
  private final Solvers solvers;
  private final PointFunction function;
  private final List<PointField> arrays;
  private final long nodeRows;
  private final DoubleArray stored;
  private final DeviceScalar largestRate;
  private final DeviceScalar norm;
  private final ZoneKernel mass;
  private final ZoneKernel force;
  private final ZoneKernel update;
  private final ZoneKernel solveLocal;
  private final ZoneKernel reportedNorm;
  private @Nullable CudaArray keptRates;

  /** Makes the solver for a mass operator, if a patch fits into shared memory. */
  @FunctionalInterface
  interface Solvers {
    Optional<ResidentSolver> of(
        DoubleArray weights, HookedSweep.Rows rows, double tolerance, int limit);
  }

  /** A kernel whose arguments begin with the Range of zones.cuh. */
  private final class ZoneKernel {
    private final LaunchShape shape;
    private final Kernel kernel;
    private final int zonesPerLaunch;
    private final @Nullable DoubleArray scratch;

    private long rows = nodeRows;

    ZoneKernel(String source, String name) {
      shape = sources.shape(source);
      kernel =
          new Kernel(
              Objects.requireNonNull(modules.get(source)),
              name,
              device.stream(),
              shape.blockThreads(),
              shape.sharedBytes());
      // Work space in global memory is sized for one wave of blocks, so the zones go in waves.
      zonesPerLaunch =
          shape.globalScratch() ? device.multiprocessors() * shape.zones() : restriction.zones();
      scratch =
          shape.globalScratch() ? device.doubles((long) zonesPerLaunch * shape.scratch()) : null;
    }

    void launch(Restriction.Part part, int stride, Consumer<Kernel> arguments) {
      int lanes = restriction.batching().lanes();
      launch(
          restriction.firstBatch(part) * lanes,
          Math.min(restriction.endBatch(part) * lanes, restriction.zones()),
          stride,
          arguments);
    }

    void launchAll(int stride, Consumer<Kernel> arguments) {
      launch(0, restriction.zones(), stride, arguments);
    }

    private void launch(int from, int to, int stride, Consumer<Kernel> arguments) {
      for (int first = from; first < to; first += zonesPerLaunch) {
        int end = Math.min(to, first + zonesPerLaunch);
        arguments.accept(
            kernel.put(first).put(end).put(device.turnAround()).put(scratch).put(rows).put(stride));
        kernel.launch(Math.ceilDiv(end - first, shape.zones()));
      }
    }

    Sweep sweep(DoubleArray data) {
      return (part, x, y, tally) ->
          launch(
              part,
              x.stride(),
              next ->
                  next.put(x)
                      .put(data)
                      .put(y)
                      .put(CudaArray.address(tally.scalars(), tally.wanted()))
                      .put(CudaArray.address(tally.scalars(), tally.sums())));
    }
  }

  CudaZoneKernels(
      CudaDevice device,
      FieldProgram program,
      ZoneSources sources,
      Map<String, CudaModule> modules,
      Restriction restriction,
      Solvers solvers) {
    this.solvers = solvers;
    this.device = device;
    this.sources = sources;
    this.modules = modules;
    this.restriction = restriction;
    function = program.function();
    arrays = function.arrays();
    nodeRows = nodeRows(restriction.fixed());
    long ofForce =
        Arrays.equals(restriction.fixed(), restriction.forceFixed())
            ? nodeRows
            : nodeRows(restriction.forceFixed());
    stored =
        device.doubles(
            restriction
                .batching()
                .length(restriction.zones(), program.shape().points() * program.storedPerPoint()));
    largestRate = new DeviceScalar(device.memory());
    norm = new DeviceScalar(device.memory());
    mass = new ZoneKernel(ZoneSources.MASS, "mass");
    force = new ZoneKernel(ZoneSources.FORCE, "force");
    force.rows = ofForce;
    update = new ZoneKernel(ZoneSources.UPDATE, "update");
    solveLocal = new ZoneKernel(ZoneSources.LOCAL, "solveLocal");
    reportedNorm = new ZoneKernel(ZoneSources.LOCAL, "reportedNorm");
  }

  /** Each zone's rows on the GPU, with these bits beside them. */
  private long nodeRows(byte[] fixed) {
    int[] rows = restriction.nodeRows();
    long address = device.memory().doubles(Math.ceilDiv(rows.length, 2)).address();
    int[] entries = new int[Math.min(rows.length, ENTRIES_AT_A_TIME)];
    for (int done = 0; done < rows.length; done += entries.length) {
      int first = done;
      int count = Math.min(entries.length, rows.length - done);
      device
          .team()
          .forRanges(
              count,
              (_, from, to) -> {
                for (int at = from; at < to; at++) {
                  int row = rows[first + at];
                  entries[at] = row | (fixed[row] << ZoneSources.FIXED_SHIFT);
                }
              });
      device
          .memory()
          .upload(
              address + (long) Integer.BYTES * done,
              MemorySegment.ofArray(entries).asSlice(0, (long) Integer.BYTES * count));
    }
    return address;
  }

  @Override
  public Sweep mass(DoubleArray weights) {
    Sweep plain = mass.sweep(weights);
    return new Sweep() {
      @Override
      public void add(Restriction.Part part, DeviceVector x, DeviceVector y, Tally tally) {
        plain.add(part, x, y, tally);
      }

      @Override
      public Optional<ResidentSolver> solver(HookedSweep.Rows rows, double tolerance, int limit) {
        return solvers.of(weights, rows, tolerance, limit);
      }
    };
  }

  @Override
  public Sweep kronecker(int number, DoubleArray scales) {
    return new ZoneKernel(ZoneSources.KRONECKER + number, "kronecker").sweep(scales);
  }

  @Override
  public double update(FieldValues fields) {
    launchUpdate(fields, null);
    return largestRate.take();
  }

  @Override
  public double queueUpdate(FieldValues fields) {
    launchUpdate(fields, null);
    return 0;
  }

  private void launchUpdate(FieldValues fields, @Nullable DoubleArray zoneRates) {
    for (PointField field : function.written(PointField.Space.ZONE)) {
      ((CudaArray) fields.array(field)).clear();
    }
    // Looked up first, so that a missing field leaves no half-filled arguments behind.
    DoubleArray[] memories = new DoubleArray[arrays.size()];
    Arrays.setAll(memories, k -> fields.array(arrays.get(k)));
    double[] numbers = fields.runValues(function);
    update.launchAll(
        fields.vector(arrays.getFirst()).stride(),
        next -> {
          for (DoubleArray memory : memories) {
            next.put(memory);
          }
          next.put(stored).put(largestRate.array()).put(zoneRates);
          for (double number : numbers) {
            next.putReal(number);
          }
        });
  }

  @Override
  public double[] zoneRates(FieldValues fields) {
    double[] rates = new double[restriction.zones()];
    CudaArray onDevice = keptRates == null ? device.memory().doubles(rates.length) : keptRates;
    keptRates = onDevice;
    onDevice.clear();
    launchUpdate(fields, onDevice);
    largestRate.array().clear();
    onDevice.read(0, rates, rates.length);
    return rates;
  }

  @Override
  public void force(
      Restriction.Part part,
      @Nullable DeviceVector result,
      DeviceVector velocity,
      @Nullable DeviceVector work) {
    force.launch(
        part, velocity.stride(), next -> next.put(stored).put(velocity).put(result).put(work));
  }

  @Override
  public void solveLocal(
      DoubleArray weights, DoubleArray inverseDiagonal, double tolerance, DeviceVector b) {
    solveLocal.launchAll(
        0, next -> next.put(weights).put(inverseDiagonal).put(b).putReal(tolerance));
  }

  @Override
  public double reportedNormSquared(DeviceVector field) {
    reportedNorm.launchAll(0, next -> next.put(field).put(norm.array()));
    return norm.take();
  }
}
