package rankine.device.cpu.kernels.vector;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import rankine.device.DeviceVector;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.ProbeKernels;
import rankine.device.kernel.Restriction;
import rankine.support.threads.Team;

/** Reads the vectors where they lie. */
public record CpuProbeKernels(Team team, Restriction restriction, int nodes)
    implements ProbeKernels {
  @Override
  public Supplier<CandidateZones> around(
      double[][] points, int[] zones, List<DeviceVector> continuous, List<Local> local) {
    CandidateZones found =
        new CandidateZones() {
          @Override
          public List<Pair> pairs(IntPredicate wanted) {
            List<Pair> pairs = near(continuous.getFirst(), points);
            pairs.removeIf(pair -> !wanted.test(pair.point()));
            return pairs;
          }

          @Override
          public boolean has(int zone) {
            return true;
          }

          @Override
          public int width() {
            return ProbeKernels.width(continuous, nodes, local);
          }

          @Override
          public void read(int zone, double[] unknowns) {
            gather(zone, continuous, local, unknowns);
          }
        };
    return () -> found;
  }

  private List<Pair> near(DeviceVector position, double[][] points) {
    List<Pair> pairs = Collections.synchronizedList(new ArrayList<>());
    if (points.length > 0) {
      team.forRanges(restriction.zones(), (_, from, to) -> scan(position, points, from, to, pairs));
    }
    return pairs;
  }

  /** Most zones are ruled out by x alone, so each axis is measured only when it is needed. */
  private void scan(DeviceVector position, double[][] points, int from, int to, List<Pair> pairs) {
    double[] data = CpuArray.of(position.data());
    int dimension = position.components();
    double[] box = new double[2 * dimension];
    for (int zone = from; zone < to; zone++) {
      int place = restriction.batching().at(zone, nodes, 0);
      measure(data, CpuArray.ORIGIN, place, box, 0);
      int measured = 1;
      for (int k = firstFrom(points, box[0]); k < points.length && points[k][0] <= box[1]; k++) {
        boolean inside = true;
        for (int axis = 1; inside && axis < dimension; axis++) {
          if (axis == measured) {
            measure(data, CpuArray.ORIGIN + axis * position.stride(), place, box, measured++);
          }
          inside = points[k][axis] >= box[2 * axis] && points[k][axis] <= box[2 * axis + 1];
        }
        if (inside) {
          pairs.add(new Pair(k, zone));
        }
      }
    }
  }

  private static int firstFrom(double[][] sorted, double least) {
    int first = 0;
    for (int end = sorted.length; first < end; ) {
      int middle = (first + end) >>> 1;
      if (sorted[middle][0] < least) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first;
  }

  private void measure(double[] data, int origin, int firstPlace, double[] box, int axis) {
    int[] rows = restriction.nodeRows();
    int lanes = restriction.batching().lanes();
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int place = firstPlace, end = place + nodes * lanes; place < end; place += lanes) {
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

  private void gather(int zone, List<DeviceVector> continuous, List<Local> local, double[] values) {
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
  }
}
