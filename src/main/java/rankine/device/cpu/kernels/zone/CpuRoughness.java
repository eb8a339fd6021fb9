package rankine.device.cpu.kernels.zone;

import java.util.List;
import java.util.function.ObjLongConsumer;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Plan;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.RoughnessKernels;
import rankine.support.threads.Team;

/** The divergences on generated code, between plain loops that gather. */
public final class CpuRoughness implements RoughnessKernels {
  private static final int ORIGIN = CpuArray.ORIGIN;

  private final Mesh mesh;
  private final Team team;
  private final int lanes;
  private final int perBatch;
  private final int[] nodeRows;
  private final DivergencePlan plan;
  private final Frame[] frames;
  private final DoubleArray divergences;
  private final DoubleArray result;

  /** Calls {@code prepare} with its plan, and the points that it serves. */
  public CpuRoughness(Mesh mesh, Team team, ObjLongConsumer<List<Plan>> prepare) {
    this.mesh = mesh;
    this.team = team;
    Restriction restriction = mesh.restriction();
    lanes = restriction.batching().lanes();
    perBatch = mesh.gradients().nodes() * lanes;
    nodeRows = restriction.nodeRows();
    plan = new DivergencePlan(mesh.gradients(), lanes);
    prepare.accept(List.of(plan.plan), nodeRows.length);
    divergences = new CpuArray(nodeRows.length);
    result = new CpuArray(restriction.batching().length(restriction.zones(), ROUGHNESS.count()));
    DoubleArray factors = new CpuArray((long) mesh.gradients().factors().length * lanes);
    for (int k = 0; k < factors.length(); k++) {
      CpuArray.of(factors)[ORIGIN + k] = mesh.gradients().factors()[k / lanes];
    }
    frames = new Frame[team.size()];
    for (int part = 0; part < frames.length; part++) {
      frames[part] = new Frame(plan.plan.scratchDoubles());
      frames[part].bind(DivergencePlan.FACTORS, factors, 0);
    }
  }

  @Override
  public void average(DeviceVector position, DeviceVector velocity, DeviceVector means) {
    team.forRanges(
        mesh.restriction().batches(),
        (part, from, to) -> {
          for (int batch = from; batch < to; batch++) {
            differentiate(frames[part], batch, position, velocity);
          }
        });
    team.forRanges(means.rows(), (_, from, to) -> sum(from, to, CpuArray.of(means.data())));
  }

  private void differentiate(Frame frame, int batch, DeviceVector position, DeviceVector velocity) {
    double[] x = CpuArray.of(position.data());
    double[] v = CpuArray.of(velocity.data());
    double[] scratch = frame.scratch;
    int dimension = position.components();
    int first = batch * perBatch;
    for (int c = 0; c < dimension; c++) {
      int from = ORIGIN + c * position.stride();
      int toX = plan.nodes.scratchIndex(c, lanes);
      int toV = plan.nodes.scratchIndex(dimension + c, lanes);
      for (int k = 0; k < perBatch; k++) {
        int at = from + nodeRows[first + k];
        scratch[toX + k] = x[at];
        scratch[toV + k] = v[at];
      }
    }
    frame.bind(DivergencePlan.DIVERGENCES, divergences, first);
    frame.bind(DivergencePlan.ROUGHNESS, result, batch * ROUGHNESS.count() * lanes);
    plan.plan.run(frame);
  }

  private void sum(int from, int to, double[] means) {
    double[] d = CpuArray.of(divergences);
    int[] starts = mesh.starts();
    int[] places = mesh.places();
    for (int row = from, k = starts[from]; row < to; row++) {
      double sum = 0;
      for (int end = starts[row + 1]; k < end; k++) {
        sum += d[ORIGIN + places[k]];
      }
      means[ORIGIN + row] = sum * mesh.shares()[row];
    }
  }

  @Override
  public void compare(DeviceVector means) {
    team.forRanges(
        mesh.restriction().batches(),
        (_, from, to) -> {
          for (int batch = from; batch < to; batch++) {
            compare(batch, CpuArray.of(means.data()));
          }
        });
  }

  private void compare(int batch, double[] means) {
    double[] d = CpuArray.of(divergences);
    double[] out = CpuArray.of(result);
    for (int lane = 0; lane < lanes; lane++) {
      // Doubles that are not negative order as their bits do, and that maximum needs no branch.
      long jump = 0;
      long largest = 0;
      for (int at = batch * perBatch + lane, end = (batch + 1) * perBatch; at < end; at += lanes) {
        double own = d[ORIGIN + at];
        jump = Math.max(jump, magnitude(own - means[ORIGIN + nodeRows[at]]));
        largest = Math.max(largest, magnitude(own));
      }
      int at = ORIGIN + batch * ROUGHNESS.count() * lanes + lane;
      out[at] = Double.longBitsToDouble(jump);
      out[at + lanes] = Double.longBitsToDouble(largest);
      double inverseVolume = out[at + 2 * lanes];
      out[at + 2 * lanes] =
          switch (mesh.gradients().dimension()) {
            case 1 -> inverseVolume;
            case 2 -> Math.sqrt(inverseVolume);
            default -> StrictMath.cbrt(inverseVolume);
          };
    }
  }

  private static long magnitude(double value) {
    return Double.doubleToRawLongBits(value) & Long.MAX_VALUE;
  }

  @Override
  public DoubleArray result() {
    return result;
  }
}
