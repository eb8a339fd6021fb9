package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.fem.space.BoundaryFace;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;

/**
 * The few rows of a continuous vector that pass between the device and the host. On the host they
 * come by place and component.
 */
final class BoundaryRows {
  private final int dimension;
  private final int[] rows;
  private final HaloKernels transfer;
  private final DoubleArray buffer;

  /** The rows of these faces, and some others. */
  BoundaryRows(Device device, int dimension, List<BoundaryFace> faces, int... others) {
    this.dimension = dimension;
    rows =
        IntStream.concat(
                faces.stream().flatMapToInt(face -> Arrays.stream(face.rows())),
                Arrays.stream(others))
            .distinct()
            .sorted()
            .toArray();
    // As a plan for messages: each row is sent, and gains the one entry that comes back.
    transfer = device.haloKernels(HaloPlan.adding(rows, rows));
    buffer = device.doubles((long) rows.length * dimension);
  }

  int[] places(int[] some) {
    return Arrays.stream(some).map(row -> Arrays.binarySearch(rows, row)).toArray();
  }

  static double[][] pick(double[][] values, int[] places) {
    return Arrays.stream(places).mapToObj(place -> values[place]).toArray(double[][]::new);
  }

  /** Discards what was staged. */
  double[][] read(Vector vector) {
    double[] flat = new double[rows.length * dimension];
    transfer.pack(vector.local(), buffer);
    buffer.read(0, flat, flat.length);
    double[][] values = new double[rows.length][];
    Arrays.setAll(values, i -> Arrays.copyOfRange(flat, i * dimension, (i + 1) * dimension));
    return values;
  }

  void stage(double[][] values) {
    buffer.write(0, SmallMatrices.flat(values), rows.length * dimension);
  }

  void addStaged(Vector vector) {
    transfer.sum(buffer, vector.local());
  }
}
