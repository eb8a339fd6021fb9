package rankine.linalg;

import com.carrotsearch.hppc.IntArrayList;
import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.stream.LongStream;
import rankine.comm.Communicator;
import rankine.linalg.hypre.HypreLibrary;
import rankine.linalg.hypre.HypreVector;

/** A copy of a distributed matrix in HYPRE's memory, made through its IJ interface. */
public final class HypreMatrix implements AutoCloseable {
  /** About how many entries one call hands over. */
  private static final int BATCH = 1 << 16;

  private final HypreLibrary hypre = HypreLibrary.get();
  private final Pointer handle;
  private final Pointer storage;

  /** Collective. */
  public HypreMatrix(Communicator comm, MatrixRows matrix) {
    this(comm, matrix, matrix);
  }

  /** With the pattern of {@code matrix} and the entries of {@code source}. */
  HypreMatrix(Communicator comm, MatrixRows matrix, RowSource source) {
    RowPartition rows = matrix.rows();
    RowPartition columns = matrix.columns();
    handle =
        hypre.create(
            "HYPRE_IJMatrixCreate",
            hypre.communicator(comm, Math.max(rows.total(), columns.total())),
            rows.first(),
            rows.first() + rows.count() - 1,
            columns.first(),
            columns.first() + columns.count() - 1);
    hypre.call("HYPRE_IJMatrixSetObjectType", handle, HypreVector.PARCSR);
    if (rows.count() > 0) {
      reserve(matrix);
    }
    hypre.call("HYPRE_IJMatrixInitialize", handle);
    for (long row = rows.first(), end = row + rows.count(); row < end; ) {
      row = handOver(source, row, end);
    }
    hypre.call("HYPRE_IJMatrixAssemble", handle);
    storage = hypre.create("HYPRE_IJMatrixGetObject", handle);
  }

  /** With exact sizes HYPRE fills its final arrays directly. */
  private void reserve(MatrixRows matrix) {
    int[] nearStarts = matrix.local().pattern().starts();
    int[] farStarts = matrix.nonLocal().pattern().starts();
    int[] near = new int[matrix.rows().count()];
    int[] far = new int[near.length];
    Arrays.setAll(near, row -> nearStarts[row + 1] - nearStarts[row]);
    for (int i = 0; i < matrix.border().length; i++) {
      far[matrix.border()[i]] = farStarts[i + 1] - farStarts[i];
    }
    hypre.call("HYPRE_IJMatrixSetDiagOffdSizes", handle, hypre.counts(near), hypre.counts(far));
  }

  /** Hands over a batch of rows, and returns the row after it. */
  private long handOver(RowSource source, long first, long end) {
    SparseRow entries = new SparseRow();
    IntArrayList lengths = new IntArrayList();
    long row = first;
    while (row < end && entries.size() + lengths.size() < BATCH) {
      int before = entries.size();
      source.fill(row++, entries);
      lengths.add(entries.size() - before);
    }
    long[] columns = new long[entries.size()];
    double[] values = new double[entries.size()];
    Arrays.setAll(columns, entries::column);
    Arrays.setAll(values, entries::value);
    if (values.length > 0) {
      hypre.call(
          "HYPRE_IJMatrixSetValues",
          handle,
          row - first,
          hypre.counts(lengths.toArray()),
          hypre.indices(LongStream.range(first, row).toArray()),
          hypre.indices(columns),
          values);
    }
    return row;
  }

  Pointer storage() {
    return storage;
  }

  /** y = A x. Collective. */
  public void multiply(HypreVector x, HypreVector y) {
    hypre.call("HYPRE_ParCSRMatrixMatvec", 1.0, storage, x.storage(), 0.0, y.storage());
  }

  @Override
  public void close() {
    hypre.call("HYPRE_IJMatrixDestroy", handle);
  }
}
