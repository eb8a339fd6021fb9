package rankine.fem.pass;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import rankine.device.Batching;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/**
 * Passes over one list of items, which may be zones, faces or rows. They are compiled side by side.
 */
public final class Passes {
  /** The places that are worth a thread. */
  private static final int GRAIN = 1 << 15;

  public final Machine machine;
  public final PassKernels kernels;
  public final Batching batching;
  public final int count;

  private final List<Supplier<Runnable>> pending = new ArrayList<>();
  private final List<Runnable> ready = new ArrayList<>();

  public Passes(Machine machine, Batching batching, int count) {
    this.machine = machine;
    this.batching = batching;
    this.count = count;
    kernels = machine.device().passKernels(batching, count);
  }

  /** Starts to compile a pass, and returns what runs it once {@link #await} has returned. */
  public Runnable add(String name, Consumer<PassBuilder> author) {
    if (count == 0) {
      return () -> {};
    }
    PassBuilder pass = new PassBuilder();
    author.accept(pass);
    int number = ready.size() + pending.size();
    pending.add(pass.compile(name, kernels));
    return () -> ready.get(number).run();
  }

  public void await() {
    pending.forEach(pass -> ready.add(pass.get()));
    pending.clear();
  }

  /** A batched array of zeros, with so many numbers for each item. */
  public DoubleArray array(int perItem) {
    return machine.device().doubles(batching.length(count, perItem));
  }

  /** A batched array with each item's numbers. */
  public DoubleArray table(int perItem, IntFunction<double[]> ofItem) {
    double[] values = new double[Math.toIntExact(batching.length(count, perItem))];
    for (int item = 0; perItem > 0 && item < count; item++) {
      double[] own = ofItem.apply(item);
      for (int k = 0, at = batching.at(item, perItem, 0);
          k < perItem;
          k++, at += batching.lanes()) {
        values[at] = own[k];
      }
    }
    return machine.device().doubles(values);
  }

  /**
   * Each item's places, batched. The padding repeats the last item. Several threads call the
   * function.
   */
  public int[] places(int perItem, IntFunction<int[]> ofItem) {
    int[] places = new int[Math.toIntExact(batching.length(count, perItem))];
    machine
        .team()
        .forRanges(
            (int) batching.length(count, 1),
            machine.team().partsFor(places.length, GRAIN),
            (_, from, to) -> {
              for (int item = from; item < to; item++) {
                int[] own = ofItem.apply(Math.min(item, count - 1));
                for (int k = 0, at = batching.at(item, perItem, 0);
                    k < perItem;
                    k++, at += batching.lanes()) {
                  places[at] = own[k];
                }
              }
            });
    return places;
  }

  /** Those {@link #places} on the device. */
  public PassKernels.Indices indices(int perItem, IntFunction<int[]> ofItem) {
    return kernels.indices(places(perItem, ofItem));
  }

  /** The components of a vector at these places. */
  public static Supplier<PassKernels.Source> at(
      PassKernels.Indices places, Supplier<Vector> vector) {
    return () -> {
      DeviceVector local = vector.get().local();
      return new PassKernels.Source(places, local.data(), 0, local.stride());
    };
  }
}
