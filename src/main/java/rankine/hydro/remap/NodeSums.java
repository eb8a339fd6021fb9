package rankine.hydro.remap;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Tensor;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/** Sums what a pass leaves at the zones' nodes into rows, over all ranks and in a fixed order. */
final class NodeSums implements AutoCloseable {
  private final PassKernels kernels;
  private final int dimension;
  private final int fieldStride;
  private final DoubleArray terms;
  private final PassKernels.Indices starts;
  private final PassKernels.Indices places;
  private final Halo vectorHalo;
  private final Halo scalarHalo;

  NodeSums(Layout layout, Spaces spaces, PassKernels kernels, Halo vectorHalo) {
    this.kernels = kernels;
    this.vectorHalo = vectorHalo;
    dimension = spaces.dimension();
    int nodes = spaces.shape().nodes();
    int perZone = (dimension + 1) * nodes;
    fieldStride = nodes * spaces.batching().lanes();
    terms = Mixture.zoneArray(layout.machine(), spaces, perZone);
    RowPlaces rows = RowPlaces.of(spaces, perZone);
    starts = kernels.indices(rows.starts());
    places = kernels.indices(rows.places());
    scalarHalo = new Halo(layout.withComponents(1), spaces.shared());
  }

  /** Where a pass leaves them: a field for each axis, and one more. */
  Tensor terms(Zone zone) {
    return zone.pass.array(terms, zone.nodes(dimension + 1));
  }

  PassKernels.Indices held(byte[] bits) {
    return kernels.indices(IntStream.range(0, bits.length).map(row -> bits[row]).toArray());
  }

  /** Of the first fields, with zeros in the held components. Collective. */
  void sumVector(PassKernels.@Nullable Indices held, Vector result) {
    sum(0, held, result, vectorHalo);
  }

  /** The reciprocals of the last field's sums. Collective. */
  void sumAndInvert(Vector result) {
    sum(dimension, null, result, scalarHalo);
    kernels.invert(result.local());
  }

  private void sum(int first, PassKernels.@Nullable Indices held, Vector result, Halo halo) {
    kernels.sumRows(
        starts,
        new PassKernels.Source(places, terms, (long) first * fieldStride, fieldStride),
        held,
        result.local());
    halo.startSum(result);
    halo.finishSum(result);
  }

  @Override
  public void close() {
    scalarHalo.close();
  }
}
