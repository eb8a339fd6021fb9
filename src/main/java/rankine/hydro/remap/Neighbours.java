package rankine.hydro.remap;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.NeighbourExchange;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Tensor;
import rankine.linalg.Machine;

/** A {@link FaceTable} on the device, and the exchange that fills the ghosts. */
final class Neighbours extends NeighbourExchange {
  private final FieldLayout layout;
  private final int lanes;
  private final List<PassKernels.Indices> traces;
  private final PassKernels.Indices bounds;
  private final DoubleArray signs;

  Neighbours(Machine machine, PassKernels kernels, FaceTable table, FieldLayout layout, int lanes) {
    super(
        machine.comm(),
        machine.device(),
        machine.transport(),
        plan(table),
        layout.count(),
        table.ranks.toArray(),
        table.starts.toArray(),
        table.starts.toArray());
    this.layout = layout;
    this.lanes = lanes;
    traces = Arrays.stream(table.traces).map(kernels::indices).toList();
    bounds = kernels.indices(table.bounds);
    signs = machine.device().doubles(table.signs);
  }

  /** A ghost's entry is a sum of one incoming term. */
  private static HaloPlan plan(FaceTable table) {
    int entries = table.sent.size();
    return new HaloPlan(
        table.sent.toArray(),
        table.received.toArray(),
        IntStream.rangeClosed(0, entries).toArray(),
        IntStream.range(0, entries).toArray());
  }

  private int fieldStride() {
    return layout.perField() * lanes;
  }

  private DeviceVector asVector(DoubleArray fields) {
    return new DeviceVector(fields, layout.count(), 0, 0, fieldStride());
  }

  /** Sends the traces and bounds of all fields. */
  void start(DoubleArray fields) {
    start(asVector(fields));
  }

  void finish(DoubleArray fields) {
    finish(asVector(fields));
  }

  /** The sign of the outward direction on the faces across an axis; zero on the boundary. */
  Tensor signs(Zone zone, int across) {
    Tensor pairs = zone.pass.array(signs, new int[] {2, 1, 1, zone.dimension});
    return pairs.field(across).within(0, zone.sides(across));
  }

  /** The neighbours' coefficients on the faces across an axis, for so many fields a step apart. */
  Tensor traces(
      Zone zone, int across, Supplier<DoubleArray> array, IntSupplier first, int count, int step) {
    return zone.pass.gather(
        () ->
            new PassKernels.Source(
                traces.get(across),
                array.get(),
                (long) first.getAsInt() * fieldStride(),
                step * fieldStride()),
        zone.faceL2Dofs(across, count));
  }

  /** Of each field, over the zone and its neighbours. */
  Tensor bound(Zone zone, Supplier<DoubleArray> array, boolean greatest) {
    Tensor all =
        zone.pass.gather(
            () -> new PassKernels.Source(bounds, array.get(), greatest ? lanes : 0, fieldStride()),
            new int[] {2 * zone.dimension + 1, 1, 1, layout.count()});
    return zone.pass.fold(all, greatest ? Expr::max : Expr::min);
  }
}
