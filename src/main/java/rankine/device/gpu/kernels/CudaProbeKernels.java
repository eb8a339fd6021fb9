package rankine.device.gpu.kernels;

import com.carrotsearch.hppc.IntIntHashMap;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import rankine.device.DeviceVector;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.CudaMemory;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.ProbeKernels;
import rankine.device.kernel.Restriction;

/**
 * Launches the kernels of probes.cu. The host waits once, and leaves the reading of the result to
 * whoever asks for it. The buffers grow, and are then kept.
 */
public final class CudaProbeKernels implements ProbeKernels {
  /** The pairs for which a first search has room, per point; a second follows if there are more. */
  private static final int PAIRS_PER_POINT = 8;

  private static final int SOURCES_PER_LAUNCH = 6;

  private final CudaDevice device;
  private final Restriction restriction;
  private final int nodes;
  private final Kernel near;
  private final Kernel fetch;
  private final long rows;

  /** The points, a counter, and the entries: the listed zones, and then the pairs. */
  private CudaArray list;

  /** The points and zones of the last upload. */
  private double[][] sentPoints = {};

  private int[] sentZones = {};

  /** The pairs of the searches since then, by which the counter is ahead of the entries. */
  private long earlier;

  /** The count, and each entry before its zone's unknowns, in host memory that a kernel reaches. */
  private CudaArray pinned;

  private DoubleBuffer table;
  private int room;

  public CudaProbeKernels(CudaDevice device, Restriction restriction, int nodes) {
    this.device = device;
    this.restriction = restriction;
    this.nodes = nodes;
    near = device.vectorKernel("nearZones");
    fetch = device.vectorKernel("fetchZones");
    rows = device.memory().ints(restriction.nodeRows());
    list = device.memory().doubles(1);
    pinned = device.memory().pinnedDoubles(1);
    table = view(pinned);
  }

  private static DoubleBuffer view(CudaArray pinned) {
    return CudaMemory.view(pinned.address(), Double.BYTES * pinned.length())
        .asByteBuffer()
        .order(ByteOrder.nativeOrder())
        .asDoubleBuffer();
  }

  @Override
  public Supplier<CandidateZones> around(
      double[][] points, int[] zones, List<DeviceVector> continuous, List<Local> local) {
    DeviceVector position = continuous.getFirst();
    int countAt = points.length * position.components();
    int width = ProbeKernels.width(continuous, nodes, local);
    reserve(zones.length + PAIRS_PER_POINT * points.length, countAt, width);
    if (points != sentPoints || zones != sentZones) {
      list.write(0, head(points, zones, countAt), countAt + 1 + zones.length);
      sentPoints = points;
      sentZones = zones;
      earlier = 0;
    }
    near.put(position).put(rows).put(position.components()).put(position.stride());
    near.put(restriction.zones()).put(nodes).put(restriction.batching().lanes());
    near.putReal(MARGIN).put(list).put(points.length).put(earlier).put(room);
    near.launch(points.length == 0 ? 0 : device.vectorBlocks(restriction.zones()));
    launchFetch(countAt, width, continuous, local);
    device.synchronize();
    int count = (int) table.get(0);
    earlier += count - zones.length;
    if (count > room) {
      room = Math.addExact(count, count / 2);
      return around(points, zones, continuous, local);
    }
    return () -> new Copied(zones.length, count, width);
  }

  private void reserve(int entries, int countAt, int width) {
    room = Math.max(room, entries);
    if (list.length() <= (long) countAt + room) {
      list = device.memory().doubles(2 * (1L + countAt + room));
      sentPoints = new double[0][];
    }
    int length = Math.toIntExact(1 + room * (1L + width));
    if (pinned.length() < length) {
      pinned = device.memory().pinnedDoubles(length);
      table = view(pinned);
    }
  }

  private static double[] head(double[][] points, int[] zones, int countAt) {
    double[] head = new double[countAt + 1 + zones.length];
    for (int point = 0; point < points.length; point++) {
      System.arraycopy(points[point], 0, head, point * points[0].length, points[0].length);
    }
    head[countAt] = zones.length;
    for (int k = 0; k < zones.length; k++) {
      head[countAt + 1 + k] = zones[k];
    }
    return head;
  }

  private void launchFetch(
      int countAt, int width, List<DeviceVector> continuous, List<Local> local) {
    int sources = continuous.size() + local.size();
    for (int first = 0, column = 0; first < sources; first += SOURCES_PER_LAUNCH) {
      int end = Math.min(sources, first + SOURCES_PER_LAUNCH);
      fetch.put(CudaArray.address(list, countAt)).put(earlier).put(room);
      fetch.put(Math.max(1, restriction.zones())).put(restriction.batching().lanes());
      fetch.put(pinned).put(width).put(column).put(end - first);
      for (int source = first; source < end; source++) {
        if (source < continuous.size()) {
          DeviceVector vector = continuous.get(source);
          fetch.put(vector).put(rows).put(vector.components()).put(vector.stride()).put(nodes);
          column += vector.components() * nodes;
        } else {
          Local each = local.get(source - continuous.size());
          fetch.put(each.array()).put(0).put(1).put(0).put(each.perZone());
          column += each.perZone();
        }
      }
      fetch.launch(device.vectorBlocks((long) room * width));
    }
  }

  private final class Copied implements CandidateZones {
    private final int listed;
    private final int width;

    /** By entry: its point times the count of zones, plus its zone. */
    private final long[] numbers;

    /** By zone: one of its entries. */
    private final IntIntHashMap entries;

    Copied(int listed, int count, int width) {
      this.listed = listed;
      this.width = width;
      numbers = new long[count];
      entries = new IntIntHashMap(count);
      for (int entry = 0; entry < count; entry++) {
        numbers[entry] = (long) table.get(1 + entry * (1 + width));
        entries.put(zone(entry), entry);
      }
    }

    private int zone(int entry) {
      return (int) (numbers[entry] % restriction.zones());
    }

    @Override
    public List<Pair> pairs(IntPredicate wanted) {
      List<Pair> pairs = new ArrayList<>();
      for (int entry = listed; entry < numbers.length; entry++) {
        int point = (int) (numbers[entry] / restriction.zones());
        if (wanted.test(point)) {
          pairs.add(new Pair(point, zone(entry)));
        }
      }
      return pairs;
    }

    @Override
    public boolean has(int zone) {
      return entries.containsKey(zone);
    }

    @Override
    public int width() {
      return width;
    }

    @Override
    public void read(int zone, double[] unknowns) {
      table.get(2 + entries.get(zone) * (1 + width), unknowns);
    }
  }
}
