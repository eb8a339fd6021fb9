package rankine.linalg.hypre;

import com.sun.jna.Pointer;
import java.util.Objects;
import rankine.comm.Communicator;
import rankine.linalg.RowPartition;

/** One component of a distributed vector, in HYPRE's memory. */
public final class HypreVector implements AutoCloseable {
  /** HYPRE_PARCSR, the storage behind the IJ interface. */
  public static final long PARCSR = 5555;

  private final HypreLibrary hypre = HypreLibrary.get();
  private final int count;
  private final Pointer handle;
  private final Pointer storage;

  /** Zeros. Collective. */
  public HypreVector(Communicator comm, RowPartition rows) {
    count = rows.count();
    handle =
        hypre.create(
            "HYPRE_IJVectorCreate",
            hypre.communicator(comm, rows.total()),
            rows.first(),
            rows.first() + count - 1);
    hypre.call("HYPRE_IJVectorSetObjectType", handle, PARCSR);
    hypre.call("HYPRE_IJVectorInitialize", handle);
    hypre.call("HYPRE_IJVectorAssemble", handle);
    storage = hypre.create("HYPRE_IJVectorGetObject", handle);
  }

  public Pointer storage() {
    return storage;
  }

  /** Sets this rank's rows. */
  public void write(double[] values) {
    Objects.checkFromIndexSize(0, count, values.length);
    transfer("HYPRE_IJVectorSetValues", values);
  }

  /** This rank's rows. */
  public double[] read() {
    double[] values = new double[count];
    transfer("HYPRE_IJVectorGetValues", values);
    return values;
  }

  private void transfer(String function, double[] values) {
    if (count > 0) {
      // A null list of indices means all rows in order.
      hypre.call(function, handle, (long) count, 0L, values);
    }
  }

  @Override
  public void close() {
    hypre.call("HYPRE_IJVectorDestroy", handle);
  }
}
