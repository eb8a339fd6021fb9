package rankine.fem.pass;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rankine.device.Batching;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.linalg.exchange.SharedRows;

/** Sums what a pass leaves at its items' nodes into rows, over all ranks and in a fixed order. */
public final class RowSums implements AutoCloseable {
  /** In place of a row: the node's terms are dropped. */
  public static final int NOWHERE = -1;

  private final PassKernels kernels;
  private final SharedRows shared;
  private final int fields;
  private final int fieldStride;
  private final DoubleArray terms;
  private final PassKernels.Indices starts;
  private final PassKernels.Indices places;

  /** By the count of components. */
  private final Map<Integer, Halo> halos = new HashMap<>();

  /**
   * For items with so many nodes, and so many fields at each.
   *
   * @param nodeRows batched
   */
  public RowSums(
      Passes passes, int nodes, int fields, int[] nodeRows, int rows, SharedRows shared) {
    this.fields = fields;
    this.shared = shared;
    kernels = passes.kernels;
    Batching batching = passes.batching;
    fieldStride = nodes * batching.lanes();
    terms = passes.array(fields * nodes);
    int[] firsts = new int[rows + 1];
    for (int item = 0; item < passes.count; item++) {
      for (int node = 0, at = batching.at(item, nodes, 0);
          node < nodes;
          node++, at += batching.lanes()) {
        if (nodeRows[at] != NOWHERE) {
          firsts[nodeRows[at]]++;
        }
      }
    }
    for (int row = 0; row < rows; row++) {
      firsts[row + 1] += firsts[row];
    }
    int[] listed = new int[firsts[rows]];
    for (int item = 0; item < passes.count; item++) {
      int shift = batching.at(item, fields * nodes, 0) - batching.at(item, nodes, 0);
      for (int node = 0, at = batching.at(item, nodes, 0);
          node < nodes;
          node++, at += batching.lanes()) {
        if (nodeRows[at] != NOWHERE) {
          listed[--firsts[nodeRows[at]]] = at + shift;
        }
      }
    }
    starts = kernels.indices(firsts);
    places = kernels.indices(listed);
  }

  /** Where a pass leaves its terms, for nodes of that shape. */
  public Tensor terms(PassBuilder pass, int[] nodes) {
    return pass.array(terms, new int[] {nodes[0], nodes[1], nodes[2], fields});
  }

  /** By row: bit c is set if component c is to become zero. */
  public PassKernels.Indices held(byte[] bits) {
    int[] values = new int[bits.length];
    Arrays.setAll(values, row -> bits[row]);
    return kernels.indices(values);
  }

  /** Gives the result's components the sums of the fields from that one on. Collective. */
  public void sum(int firstField, PassKernels.@Nullable Indices held, Vector result) {
    sumOnRank(firstField, held, result.local(), null);
    sumOverRanks(result);
  }

  /** The first half of {@link #sum}. */
  public void sumOnRank(
      int firstField,
      PassKernels.@Nullable Indices held,
      DeviceVector result,
      PassKernels.@Nullable Product product) {
    if (result.rows() > 0) {
      kernels.sumRows(
          starts,
          new PassKernels.Source(places, terms, (long) firstField * fieldStride, fieldStride),
          held,
          result,
          product);
    }
  }

  /** The second half of {@link #sum}. Collective. */
  public void sumOverRanks(Vector result) {
    Halo halo = halo(result.layout());
    halo.startSum(result);
    halo.finishSum(result);
  }

  /** Collective at the first call for a count of components. */
  public Halo halo(Layout layout) {
    return halos.computeIfAbsent(layout.components(), _ -> new Halo(layout, shared));
  }

  @Override
  public void close() {
    halos.values().forEach(Halo::close);
  }
}
