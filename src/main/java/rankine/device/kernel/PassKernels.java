package rankine.device.kernel;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/** Runs {@link ZonePass}es on a rank's zones, and takes their results to rows and to a scalar. */
public interface PassKernels {
  /** Whole numbers in the device's memory. */
  interface Indices {}

  /** A batched array, whose item {@code first} is the pass's item 0. Its padding is left zero. */
  record Array(DoubleArray data, int perZone, int first) {}

  /** Field f at a place is {@code data[offset + f * fieldStride + place]}. */
  record Source(Indices places, DoubleArray data, long offset, int fieldStride) {}

  /** A compiled pass. */
  @FunctionalInterface
  interface Runner {
    /** With a source for each gather and then for each scatter, whose places are batched. */
    void run(List<Array> arrays, List<Source> sources, double[] scalars);
  }

  /** The values must not change afterwards. */
  Indices indices(int[] values);

  /** Starts to compile. The supplier waits for the kernel. */
  Supplier<Runner> compile(ZonePass pass);

  /**
   * Sets component f of each row to the sum of field f at the row's places, in their order.
   *
   * @param starts where each row's places begin, and where the last one's end
   * @param held by row: component c becomes zero if bit c is set
   * @param product gains x · result over this rank's rows, by component
   */
  void sumRows(
      Indices starts,
      Source terms,
      @Nullable Indices held,
      DeviceVector result,
      @Nullable Product product);

  /** An operator's argument, and where x · A x goes. */
  record Product(DeviceVector x, Tally tally) {}

  /**
   * The sweep of a symmetric matrix in each zone with hooks on its rows, if this device has it in
   * that form.
   *
   * @param triangles each matrix's lower triangle by rows, batched
   */
  default Optional<HookedSweep> hooked(
      Restriction restriction,
      ZoneShape shape,
      DoubleArray triangles,
      RowHooks hooks,
      HookedSweep.Rows rows) {
    return Optional.empty();
  }

  /** Replaces each row of one component by its reciprocal. */
  void invert(DeviceVector vector);

  /** The largest entry of an array whose entries are numbers, none of them negative. */
  double largest(DoubleArray array);
}
