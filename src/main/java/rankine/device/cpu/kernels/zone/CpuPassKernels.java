package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.Batching;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Plan;
import rankine.device.dense.Product;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.RowHooks;
import rankine.device.kernel.ZonePass;
import rankine.device.kernel.ZoneShape;
import rankine.support.threads.Team;

/**
 * Zone passes on generated code, and the work on rows in plain loops.
 *
 * @param prepare is called with each plan, and the points that it serves
 */
public record CpuPassKernels(
    Team team, Batching batching, int zones, ObjLongConsumer<List<Plan>> prepare)
    implements PassKernels {
  private static final int ORIGIN = CpuArray.ORIGIN;

  /** The least sums for which another thread pays. */
  private static final int ROW_GRAIN = 1024;

  private static int[] values(Indices indices) {
    return Places.of(indices).values;
  }

  @Override
  public Indices indices(int[] values) {
    return new Places(values);
  }

  @Override
  public Supplier<Runner> compile(ZonePass pass) {
    return () -> {
      PassPlan plan = new PassPlan(pass, batching.lanes());
      int widest = pass.nests().stream().mapToInt(ZonePass.Nest::trips).max().orElse(1);
      prepare.accept(List.of(plan.plan), (long) zones * widest);
      return new CpuPass(pass, plan, team, batching, zones);
    };
  }

  @Override
  public void sumRows(
      Indices starts,
      Source terms,
      @Nullable Indices held,
      DeviceVector result,
      @Nullable Product product) {
    int parts = team.partsFor((long) result.rows() * result.components(), ROW_GRAIN);
    double[][] products = new double[result.components()][parts];
    team.forRanges(
        result.rows(),
        parts,
        (part, from, to) -> {
          for (int c = 0; c < result.components(); c++) {
            sum(values(starts), terms, c, from, to, result);
            if (held != null) {
              hold(values(held), c, from, to, result);
            }
            if (product != null) {
              products[c][part] =
                  dot(product.x(), result, ORIGIN + c * result.stride() + from, to - from);
            }
          }
        });
    for (int c = 0; product != null && c < products.length; c++) {
      CpuArray.of(product.tally().scalars())[ORIGIN + product.tally().sums() + c] +=
          Arrays.stream(products[c]).sum();
    }
  }

  private static double dot(DeviceVector one, DeviceVector other, int first, int count) {
    double[] x = CpuArray.of(one.data());
    double[] y = CpuArray.of(other.data());
    double sum = 0;
    for (int at = first; at < first + count; at++) {
      sum += x[at] * y[at];
    }
    return sum;
  }

  @Override
  public Optional<HookedSweep> hooked(
      Restriction restriction,
      ZoneShape shape,
      DoubleArray triangles,
      RowHooks hooks,
      HookedSweep.Rows rows) {
    Chunks chunks = new Chunks(restriction, shape, team);
    int entries = LinePlan.entry(shape.nodes(), 0);
    HookPlans plans =
        new HookPlans(
            hooks,
            chunks,
            rows.components(),
            entries,
            (stride, longest) ->
                ZoneOperatorPlan.symmetric(
                    chunks.lanes, shape.nodes(), rows.components(), stride, longest));
    prepare.accept(plans.all(), (long) zones * shape.points());
    return Optional.of(new CpuHookedSweep(plans, chunks, chunks.data(triangles, entries), rows));
  }

  private static void sum(
      int[] starts, Source terms, int component, int from, int to, DeviceVector result) {
    int[] places = values(terms.places());
    double[] data = CpuArray.of(terms.data());
    double[] sums = CpuArray.of(result.data());
    int first = ORIGIN + (int) terms.offset() + component * terms.fieldStride();
    int target = ORIGIN + component * result.stride();
    for (int row = from, k = starts[from]; row < to; row++) {
      double sum = 0;
      for (int end = starts[row + 1]; k < end; k++) {
        sum += data[first + places[k]];
      }
      sums[target + row] = sum;
    }
  }

  private static void hold(int[] held, int component, int from, int to, DeviceVector result) {
    double[] sums = CpuArray.of(result.data());
    for (int row = from; row < to; row++) {
      if (((held[row] >> component) & 1) != 0) {
        sums[ORIGIN + component * result.stride() + row] = 0;
      }
    }
  }

  @Override
  public void invert(DeviceVector vector) {
    double[] data = CpuArray.of(vector.data());
    team.forRanges(
        vector.rows(),
        (_, from, to) -> {
          for (int at = ORIGIN + from; at < ORIGIN + to; at++) {
            data[at] = 1 / data[at];
          }
        });
  }

  @Override
  public double largest(DoubleArray array) {
    double[] data = CpuArray.of(array);
    double largest = 0;
    for (int at = ORIGIN; at < data.length; at++) {
      largest = Math.max(largest, data[at]);
    }
    return largest;
  }
}
