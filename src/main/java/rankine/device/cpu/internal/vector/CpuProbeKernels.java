package rankine.device.cpu.internal.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import rankine.device.DeviceVector;
import rankine.device.ProbeKernels;
import rankine.device.Restriction;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.support.Team;

/** Reads the vectors where they lie. */
public record CpuProbeKernels(Team team, Restriction restriction, int nodes)
    implements ProbeKernels {
  @Override
  public Catch around(
      double[][] points, int[] zones, List<DeviceVector> continuous, List<Local> local) {
    return new Catch() {
      @Override
      public List<Pair> pairs() {
        return points.length == 0 ? List.of() : near(continuous.getFirst(), points);
      }

      @Override
      public double[] unknowns(int zone) {
        return read(zone, continuous, local);
      }
    };
  }

  private List<Pair> near(DeviceVector position, double[][] points) {
    List<Pair> pairs = Collections.synchronizedList(new ArrayList<>());
    double[] xs = Arrays.stream(points).mapToDouble(point -> point[0]).toArray();
    team.forRanges(
        restriction.zones(),
        (_, from, to) -> {
          double[] box = new double[2 * position.components()];
          for (int zone = from; zone < to; zone++) {
            test(position, zone, box, xs, points, pairs);
          }
        });
    return pairs;
  }

  /** Most zones are ruled out by x alone, so each axis is measured only when it is needed. */
  private void test(
      DeviceVector position,
      int zone,
      double[] box,
      double[] xs,
      double[][] points,
      List<Pair> pairs) {
    measure(position, zone, 0, box);
    int measured = 1;
    for (int point = firstFrom(xs, box[0]); point < xs.length && xs[point] <= box[1]; point++) {
      boolean inside = true;
      for (int axis = 1; inside && axis < position.components(); axis++) {
        if (axis == measured) {
          measure(position, zone, measured++, box);
        }
        inside = points[point][axis] >= box[2 * axis] && points[point][axis] <= box[2 * axis + 1];
      }
      if (inside) {
        pairs.add(new Pair(point, zone));
      }
    }
  }

  private static int firstFrom(double[] sorted, double least) {
    int first = 0;
    for (int end = sorted.length; first < end; ) {
      int middle = (first + end) >>> 1;
      if (sorted[middle] < least) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first;
  }

  private void measure(DeviceVector position, int zone, int axis, double[] box) {
    double[] data = CpuArray.of(position.data());
    int[] rows = restriction.nodeRows();
    int origin = CpuArray.ORIGIN + axis * position.stride();
    int lanes = restriction.batching().lanes();
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    int place = restriction.batching().at(zone, nodes, 0);
    for (int node = 0; node < nodes; node++, place += lanes) {
      double x = data[origin + rows[place]];
      if (x < low) {
        low = x;
      }
      if (x > high) {
        high = x;
      }
    }
    box[2 * axis] = low - MARGIN * (high - low);
    box[2 * axis + 1] = high + MARGIN * (high - low);
  }

  private double[] read(int zone, List<DeviceVector> continuous, List<Local> local) {
    double[] values = new double[ProbeKernels.width(continuous, nodes, local)];
    int[] rows = restriction.nodeRows();
    int lanes = restriction.batching().lanes();
    int firstNode = restriction.batching().at(zone, nodes, 0);
    int at = 0;
    for (DeviceVector vector : continuous) {
      double[] data = CpuArray.of(vector.data());
      for (int c = 0; c < vector.components(); c++) {
        int origin = CpuArray.ORIGIN + c * vector.stride();
        for (int node = 0; node < nodes; node++) {
          values[at++] = data[origin + rows[firstNode + node * lanes]];
        }
      }
    }
    for (Local each : local) {
      double[] data = CpuArray.of(each.array());
      int firstLocal = CpuArray.ORIGIN + restriction.batching().at(zone, each.perZone(), 0);
      for (int item = 0; item < each.perZone(); item++) {
        values[at++] = data[firstLocal + item * lanes];
      }
    }
    return values;
  }
}
