package rankine.device.cuda;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import rankine.device.DeviceVector;
import rankine.device.ProbeKernels;
import rankine.device.Restriction;

/** Launches the kernels of probes.cu. The buffers grow by doubling, and are then kept. */
final class CudaProbeKernels implements ProbeKernels {
  /** The pairs for which a first search has room, per point; a second follows if there are more. */
  private static final int PAIRS_PER_POINT = 32;

  private final CudaDevice device;
  private final Restriction restriction;
  private final int nodes;
  private final int locals;
  private final Kernel near;
  private final Kernel fetch;
  private final long rows;
  private CudaArray list;

  /** The zones and then their table, in host memory that the kernel reaches directly. */
  private CudaArray pinned;

  CudaProbeKernels(CudaDevice device, Restriction restriction, int nodes, int locals) {
    this.device = device;
    this.restriction = restriction;
    this.nodes = nodes;
    this.locals = locals;
    near = device.vectorKernel("nearZones");
    fetch = device.vectorKernel("fetchZones");
    rows = device.memory().ints(restriction.nodeRows());
    list = device.memory().doubles(1);
    pinned = device.memory().pinnedDoubles(1);
  }

  @Override
  public List<Pair> near(DeviceVector position, double[][] points) {
    double[] found = search(position, points, PAIRS_PER_POINT * points.length);
    if (found[0] >= found.length) {
      found = search(position, points, (int) found[0]);
    }
    int zones = restriction.zones();
    return Arrays.stream(found, 1, 1 + (int) found[0])
        .mapToObj(pair -> new Pair((int) ((long) pair / zones), (int) ((long) pair % zones)))
        .toList();
  }

  /** The count of pairs, and then as many as there is room for. */
  private double[] search(DeviceVector position, double[][] points, int room) {
    int dimension = position.components();
    double[] head = new double[points.length * dimension + 1];
    for (int point = 0; point < points.length; point++) {
      System.arraycopy(points[point], 0, head, point * dimension, dimension);
    }
    if (list.length() < (long) head.length + room) {
      list = device.memory().doubles(2 * ((long) head.length + room));
    }
    list.write(0, head, head.length);
    near.put(position)
        .put(rows)
        .put(dimension)
        .put(position.stride())
        .put(restriction.zones())
        .put(nodes)
        .put(restriction.batching().lanes())
        .putReal(MARGIN)
        .put(list)
        .put(points.length)
        .put(room)
        .launch(device.vectorBlocks(restriction.zones()));
    double[] found = new double[1 + room];
    list.read(head.length - 1L, found, found.length);
    return found;
  }

  @Override
  public IntFunction<double[]> fetch(
      int[] zones, List<DeviceVector> continuous, List<DeviceVector> local) {
    int count = zones.length;
    int width = ProbeKernels.width(continuous, nodes, local, locals);
    int length = Math.multiplyExact(count, 1 + width);
    if (pinned.length() < length) {
      pinned = device.memory().pinnedDoubles(Math.multiplyExact(2, length));
    }
    MemorySegment memory = CudaMemory.view(pinned.address(), Double.BYTES * pinned.length());
    if (count > 0 && width > 0) {
      MemorySegment.copy(zones, 0, memory, ValueLayout.JAVA_INT, 0, count);
      long at = count;
      for (DeviceVector vector : continuous) {
        at = launch(vector, rows, nodes, count, width, at);
      }
      for (DeviceVector vector : local) {
        at = launch(vector, 0, locals, count, width, at);
      }
      device.synchronize();
    }
    return zone -> {
      long first = count + (long) Arrays.binarySearch(zones, zone) * width;
      return memory
          .asSlice(first * Double.BYTES, (long) width * Double.BYTES)
          .toArray(ValueLayout.JAVA_DOUBLE);
    };
  }

  /** Returns where the vector's part of the table's first row ends. */
  private long launch(
      DeviceVector vector, long rowList, int perZone, int count, int width, long at) {
    long values = (long) vector.components() * perZone;
    fetch
        .put(vector)
        .put(rowList)
        .put(vector.components())
        .put(vector.stride())
        .put(perZone)
        .put(restriction.batching().lanes())
        .put(pinned)
        .put(count)
        .put(width)
        .put(CudaArray.address(pinned, at))
        .launch(device.vectorBlocks(values * count));
    return at + values;
  }
}
