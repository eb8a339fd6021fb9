package rankine.device.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.SingleProcess;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Passes;
import rankine.linalg.Machine;
import rankine.linalg.Machines;

/** The kernels that go through indices, against plain loops, to the bit. */
class IndexedMovesTest {
  private final Random random = new Random(5);

  private static double[] read(DoubleArray array) {
    double[] values = new double[(int) array.length()];
    array.read(0, values, values.length);
    return values;
  }

  /** Distinct indices below the length, some in stretches that count up and some single. */
  private int[] stretches(int length) {
    List<int[]> pieces = new ArrayList<>();
    for (int from = 0, to; from < length; from = to) {
      to = Math.min(length, from + (random.nextBoolean() ? 1 : random.nextInt(1, 30)));
      pieces.add(IntStream.range(from, to).toArray());
    }
    Collections.shuffle(pieces, random);
    return pieces.stream().flatMapToInt(IntStream::of).toArray();
  }

  /** Rows have up to five terms or none, and their own value is any of them or none. */
  private HaloPlan haloPlan(int rows, int entries) {
    int[] shared = IntStream.of(stretches(rows)).limit(rows / 2).toArray();
    IntArrayList starts = IntArrayList.from(0);
    IntArrayList terms = new IntArrayList();
    for (int i = 0; i < shared.length; i++) {
      for (int k = 0, count = random.nextInt(6), own = random.nextInt(6); k < count; k++) {
        terms.add(k == own ? HaloPlan.OWN : random.nextInt(entries));
      }
      starts.add(terms.size());
    }
    return new HaloPlan(
        random.ints(entries, 0, rows).toArray(), shared, starts.toArray(), terms.toArray());
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 300", "cpu, 40000", "cuda, 300"})
  void aHaloPacksItsRowsAndSumsTheirTermsInOrder(String device, int rows) {
    HaloPlan plan = haloPlan(rows, rows - 7);
    Machines.on(
        device,
        1,
        new SingleProcess(),
        machine -> {
          HaloKernels kernels = machine.device().haloKernels(plan);
          for (int components : new int[] {3, 1, 3}) {
            compare(machine, kernels, plan, rows, components);
          }
          return machine;
        });
  }

  private void compare(
      Machine machine, HaloKernels kernels, HaloPlan plan, int rows, int components) {
    double[] values = random.doubles((long) components * rows).toArray();
    double[] incoming = random.doubles((long) components * plan.sent().length).toArray();
    DeviceVector vector =
        new DeviceVector(machine.device().doubles(values), components, rows, rows, rows);
    DoubleArray outgoing = machine.device().doubles(incoming.length);
    kernels.pack(vector, outgoing);
    assertArrayEquals(
        IntStream.range(0, incoming.length)
            .mapToDouble(k -> values[k % components * rows + plan.sent()[k / components]])
            .toArray(),
        read(outgoing));

    kernels.sum(machine.device().doubles(incoming), vector);
    for (int k = 0; k < components * plan.rows().length; k++) {
      int c = k % components;
      int row = c * rows + plan.rows()[k / components];
      double sum = 0;
      for (int at = plan.starts()[k / components]; at < plan.starts()[k / components + 1]; at++) {
        int term = plan.terms()[at];
        sum += term == HaloPlan.OWN ? values[row] : incoming[term * components + c];
      }
      values[row] = sum;
    }
    assertArrayEquals(values, read(vector.data()));
  }

  /** A pass that takes each zone's items from one array, and puts them doubled into another. */
  private static Runnable doubling(
      Passes passes, int[] shape, PassKernels.Source from, PassKernels.Source to) {
    Runnable run =
        passes.add(
            "doubling",
            pass -> {
              Tensor given = pass.gather(() -> from, shape);
              pass.set(pass.scatter(() -> to, shape), at -> at.get(given).times(2));
            });
    passes.await();
    return run;
  }

  @Tag("gpu")
  @ParameterizedTest(name = "{0}, {1} threads, {2} zones, {3} fields")
  @CsvSource({
    "cpu, 1, 1, 1",
    "cpu, 3, 2003, 3",
    "cpu1, 2, 50, 4",
    "cpu2, 1, 75, 5",
    "cpu4, 2, 640, 130",
    "cuda, 1, 2003, 5"
  })
  void aPassGathersAndScattersEveryPlaceAndNoOther(
      String device, int threads, int zones, int fields) {
    int items = 3;
    int stride = items * zones + 5;
    int[] sources = stretches(stride);
    int[] targets = stretches(stride);
    double[] given = random.doubles(2 + (long) fields * stride).toArray();
    double[] expected = random.doubles(1 + (long) fields * stride).toArray();
    double[] found =
        Machines.on(
            device,
            threads,
            new SingleProcess(),
            machine -> {
              Passes passes = new Passes(machine, machine.device().passBatching(), zones);
              DoubleArray target = machine.device().doubles(expected);
              doubling(
                      passes,
                      new int[] {items, 1, 1, fields},
                      new PassKernels.Source(
                          byItem(passes, sources, items),
                          machine.device().doubles(given),
                          2,
                          stride),
                      new PassKernels.Source(byItem(passes, targets, items), target, 1, stride))
                  .run();
              return read(target);
            });
    for (int field = 0; field < fields; field++) {
      for (int k = 0; k < items * zones; k++) {
        expected[1 + field * stride + targets[k]] = 2 * given[2 + field * stride + sources[k]];
      }
    }
    assertArrayEquals(expected, found);
  }

  private static PassKernels.Indices byItem(Passes passes, int[] places, int items) {
    return passes.indices(
        items,
        zone ->
            IntStream.range(0, items).map(item -> places[item * passes.count + zone]).toArray());
  }

  @Test
  void machineCodeIsKeptWithinItsArrays() {
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          Passes passes = new Passes(machine, machine.device().passBatching(), 10);
          PassKernels.Indices places = passes.indices(1, zone -> new int[] {zone});
          DoubleArray array = machine.device().doubles(20);
          Runnable beyond =
              doubling(
                  passes,
                  new int[] {1, 1, 1, 2},
                  new PassKernels.Source(places, array, 0, 10),
                  new PassKernels.Source(places, array, 1, 10));
          assertThrows(IllegalArgumentException.class, beyond::run);
          HaloKernels halo =
              machine.device().haloKernels(HaloPlan.adding(new int[] {10}, new int[0]));
          return assertThrows(
              IllegalArgumentException.class,
              () -> halo.pack(new DeviceVector(array, 2, 10, 10, 10), array));
        });
  }
}
