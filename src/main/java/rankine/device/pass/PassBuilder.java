package rankine.device.pass;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.ZonePass;

/**
 * Collects the steps of a pass. What it reads and writes is named by suppliers, which each run asks
 * anew. A shape is the sizes of a {@link Tensor}.
 */
public final class PassBuilder {
  /** A fold takes this many items in one trip, and more than that axis by axis. */
  private static final int FOLDED_AT_ONCE = 16;

  private final List<Supplier<PassKernels.Array>> arrays = new ArrayList<>();
  private final List<Supplier<PassKernels.Source>> sources = new ArrayList<>();
  private final List<DoubleSupplier> scalars = new ArrayList<>();
  private final List<Double> constants = new ArrayList<>();
  private final List<Tensor> gathered = new ArrayList<>();
  private final List<Supplier<PassKernels.Source>> targets = new ArrayList<>();
  private final List<Tensor> scattered = new ArrayList<>();
  private final List<Buffer> pieces = new ArrayList<>();
  private final List<Iteration> trips = new ArrayList<>();
  private int marks = -1;

  /**
   * Lets the pass skip zones whose mark is not positive, and returns that mark. A device skips
   * whole groups of zones, so the pass must still do no harm in such a zone.
   */
  public Tensor onlyWhere(DoubleArray marked) {
    marks = arrays.size();
    return array(marked, new int[] {1, 1, 1, 1});
  }

  /** A batched array that holds just this tensor for each zone. */
  public Tensor array(DoubleArray data, int[] shape) {
    PassKernels.Array array = new PassKernels.Array(data, Tensor.count(shape), 0);
    return array(() -> array, shape);
  }

  /**
   * A batched array that holds just this tensor for each zone, and may be another one in each run.
   */
  public Tensor current(Supplier<DoubleArray> data, int[] shape) {
    int perZone = Tensor.count(shape);
    return array(() -> new PassKernels.Array(data.get(), perZone, 0), shape);
  }

  /** No other array of a pass may overlap one that it writes. */
  public Tensor array(Supplier<PassKernels.Array> array, int[] shape) {
    arrays.add(array);
    return Tensor.dense(Buffer.whole(arrays.size() - 1), 0, shape);
  }

  /** A copy, taken before all else, with a place for each item of one field. */
  public Tensor gather(Supplier<PassKernels.Source> source, int[] shape) {
    sources.add(source);
    gathered.add(scratch(shape, -1));
    return gathered.getLast();
  }

  /** A tensor for the caller to set, which is copied to its places after all else. */
  public Tensor scatter(Supplier<PassKernels.Source> target, int[] shape) {
    targets.add(target);
    scattered.add(scratch(shape, trips.size()));
    scattered.getLast().buffer.usedIn(Integer.MAX_VALUE);
    return scattered.getLast();
  }

  public Tensor scalar(DoubleSupplier value) {
    scalars.add(value);
    return Tensor.dense(Buffer.whole(ZonePass.SCALARS), scalars.size() - 1, new int[] {1, 1, 1, 1});
  }

  public Tensor constant(double[] values, int[] shape) {
    Tensor tensor = Tensor.dense(Buffer.whole(ZonePass.CONSTANTS), constants.size(), shape);
    Arrays.stream(values).forEach(constants::add);
    return tensor;
  }

  private Tensor scratch(int[] shape, int birth) {
    pieces.add(new Buffer(ZonePass.SCRATCH, Tensor.count(shape), birth));
    return Tensor.dense(pieces.getLast(), 0, shape);
  }

  /** A nest whose results are lines along an axis. Each becomes a new tensor. */
  public List<Tensor> mapLines(int axis, Function<Iteration, List<Expr[]>> body) {
    Iteration trip = new Iteration();
    List<Tensor> tensors = new ArrayList<>();
    for (Expr[] line : body.apply(trip)) {
      int[] shape = trip.sizes();
      if (line.length == 1) {
        tensors.add(scratch(shape, trips.size()));
        trip.set(tensors.getLast(), line[0]);
      } else {
        tensors.add(scratch(Tensor.with(shape, axis, line.length), trips.size()));
        trip.setLine(tensors.getLast(), axis, line);
      }
    }
    trip.tensors().forEach(tensor -> tensor.buffer.usedIn(trips.size()));
    trips.add(trip);
    return tensors;
  }

  /** A nest whose results are the fields of a new tensor. */
  public Tensor mapFields(Function<Iteration, Expr[]> body) {
    return mapLines(Tensor.FIELD, trip -> List.<Expr[]>of(body.apply(trip))).getFirst();
  }

  public Tensor map(Function<Iteration, Expr> body) {
    return mapFields(trip -> new Expr[] {body.apply(trip)});
  }

  /** A nest that only sets tensors. */
  public void each(Consumer<Iteration> body) {
    mapLines(
        Tensor.FIELD,
        trip -> {
          body.accept(trip);
          return List.of();
        });
  }

  /** Gives each item of a tensor its value. */
  public void set(Tensor target, Function<Iteration, Expr> value) {
    each(at -> at.set(target, value.apply(at)));
  }

  public void copy(Tensor source, Tensor target) {
    each(trip -> trip.set(target, trip.get(source)));
  }

  /** Combines all items of each field into one. */
  public Tensor fold(Tensor tensor, BinaryOperator<Expr> join) {
    if (tensor.size(0) * tensor.size(1) * tensor.size(2) > FOLDED_AT_ONCE) {
      int axis = tensor.size(2) > 1 ? 2 : tensor.size(1) > 1 ? 1 : 0;
      Tensor flat = map(trip -> join(Arrays.asList(trip.line(tensor, axis)), join));
      return axis == 0 ? flat : fold(flat, join);
    }
    return map(
        trip -> {
          List<Expr> items = new ArrayList<>();
          for (int z = 0; z < tensor.size(2); z++) {
            for (int y = 0; y < tensor.size(1); y++) {
              items.addAll(Arrays.asList(trip.line(tensor.part(2, z, 1).part(1, y, 1), 0)));
            }
          }
          return join(items, join);
        });
  }

  /** By halves, so that the operations can overlap. */
  private static Expr join(List<Expr> items, BinaryOperator<Expr> join) {
    int half = items.size() / 2;
    return half == 0
        ? items.getFirst()
        : join.apply(
            join(items.subList(0, half), join), join(items.subList(half, items.size()), join));
  }

  public Tensor sum(Tensor tensor) {
    return fold(tensor, Expr::plus);
  }

  /** Starts to compile. The supplier waits, and gives what runs the pass on all zones. */
  public Supplier<Runnable> compile(String name, PassKernels kernels) {
    int scratch = Buffer.place(pieces);
    List<ZonePass.Nest> nests = trips.stream().map(Iteration::nest).toList();
    Supplier<PassKernels.Runner> compiled =
        kernels.compile(
            new ZonePass(
                name,
                constants,
                scalars.size(),
                arrays.size(),
                marks,
                scratch,
                moves(gathered),
                nests,
                moves(scattered)));
    return () ->
        new Bound(
            compiled.get(),
            arrays,
            Stream.concat(sources.stream(), targets.stream()).toList(),
            scalars);
  }

  private static List<ZonePass.Gather> moves(List<Tensor> tensors) {
    return tensors.stream()
        .map(
            each ->
                new ZonePass.Gather(
                    each.size(0) * each.size(1) * each.size(2),
                    each.size(Tensor.FIELD),
                    each.buffer.start))
        .toList();
  }

  private record Bound(
      PassKernels.Runner runner,
      List<Supplier<PassKernels.Array>> arrays,
      List<Supplier<PassKernels.Source>> sources,
      List<DoubleSupplier> scalars)
      implements Runnable {
    @Override
    public void run() {
      double[] numbers = new double[scalars.size()];
      for (int k = 0; k < numbers.length; k++) {
        numbers[k] = scalars.get(k).getAsDouble();
      }
      runner.run(present(arrays), present(sources), numbers);
    }

    private static <T> List<T> present(List<Supplier<T>> suppliers) {
      List<T> values = new ArrayList<>(suppliers.size());
      for (Supplier<T> supplier : suppliers) {
        values.add(supplier.get());
      }
      return values;
    }
  }
}
