package rankine.fem.pass;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.linalg.exchange.SharedRows;

/**
 * Passes over some rows of the continuous space. A compact vector has just these rows, in their
 * order.
 */
public final class RowPasses {
  public final Passes passes;

  /** In rising order. Every rank that has one of them lists it. */
  public final int[] rows;

  /** Those that other ranks have too, by their places in the list. */
  public final SharedRows shared;

  private final int dimension;
  private final int owned;
  private final PassKernels.Indices inWhole;
  private final PassKernels.Indices inCompact;

  /** For the rows that any rank has marked. Collective. */
  public RowPasses(Machine machine, Spaces spaces, IntStream marked) {
    rows = spaces.shared().union(marked, spaces.rows()).stream().toArray();
    shared = spaces.shared().among(rows);
    dimension = spaces.dimension();
    int end = Arrays.binarySearch(rows, spaces.continuousLayout(machine).owned());
    owned = end < 0 ? -end - 1 : end;
    passes = new Passes(machine, spaces.batching(), rows.length);
    inWhole = indices(place -> rows[place]);
    inCompact = indices(place -> place);
  }

  /** The shape of so many numbers at a row. */
  public static int[] fields(int count) {
    return new int[] {1, 1, 1, count};
  }

  /** A row's place in the list; negative if it is not listed. */
  public int place(int row) {
    return Arrays.binarySearch(rows, row);
  }

  public int[] places(int[] some) {
    int[] places = new int[some.length];
    for (int k = 0; k < some.length; k++) {
      places[k] = place(some[k]);
    }
    return places;
  }

  /** One index for each listed row, by its place. */
  public PassKernels.Indices indices(IntUnaryOperator ofPlace) {
    return passes.indices(1, place -> new int[] {ofPlace.applyAsInt(place)});
  }

  public Vector compact(int components) {
    return new Layout(passes.machine, components, rows.length, owned).vector();
  }

  /** The listed rows of a vector of the whole space, with a component for each axis. */
  public Tensor gatherWhole(PassBuilder pass, Supplier<Vector> whole) {
    return pass.gather(Passes.at(inWhole, whole), fields(dimension));
  }

  public Tensor scatterWhole(PassBuilder pass, Supplier<Vector> whole) {
    return pass.scatter(Passes.at(inWhole, whole), fields(dimension));
  }

  public Tensor gather(PassBuilder pass, Vector compact) {
    return pass.gather(Passes.at(inCompact, () -> compact), fields(compact.layout().components()));
  }

  /** 1 for each row that counts on this rank, and else 0. */
  public double share(int place) {
    return place < owned ? 1 : 0;
  }

  /** For each component: 0 where its bit is set, and else 1. */
  public Tensor mask(PassBuilder pass, byte[] held) {
    return pass.array(
        passes.table(
            dimension,
            place -> {
              double[] free = new double[dimension];
              Arrays.setAll(free, c -> 1 - ((held[rows[place]] >> c) & 1));
              return free;
            }),
        fields(dimension));
  }
}
