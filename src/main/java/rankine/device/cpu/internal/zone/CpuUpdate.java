package rankine.device.cpu.internal.zone;

import java.util.Arrays;
import java.util.List;
import rankine.device.DoubleArray;
import rankine.device.FieldProgram;
import rankine.device.FieldValues;
import rankine.device.PointField;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.device.cpu.internal.codegen.Frame;
import rankine.device.cpu.internal.codegen.Script;
import rankine.device.cpu.internal.codegen.ScriptBuilder;

/** Runs an {@link UpdatePlan} over all batches. */
final class CpuUpdate {
  private final FieldProgram program;
  private final UpdatePlan plan;
  private final Chunks chunks;
  private final int lanes;
  private final Frame[] frames;
  private final List<PointField> continuous;

  /** What the force needs at each point. */
  final DoubleArray stored;

  private final DoubleArray rates;
  private final double[] largest;
  private final Script[][] scripts;

  CpuUpdate(FieldProgram program, UpdatePlan plan, Chunks chunks) {
    this.program = program;
    this.plan = plan;
    this.chunks = chunks;
    lanes = chunks.lanes;
    continuous = program.function().read(PointField.Space.CONTINUOUS);
    long paddedZones = (long) chunks.restriction.batches() * lanes;
    stored = new CpuArray(paddedZones * chunks.shape.points() * program.storedPerPoint());
    rates = new CpuArray(paddedZones);
    frames = chunks.frames(plan.plan.scratchDoubles());
    largest = new double[frames.length];
    double[] weights = chunks.shape.pointWeights();
    double[] repeated = new double[weights.length * lanes];
    Arrays.setAll(repeated, k -> weights[k / lanes]);
    DoubleArray pointWeights = new CpuArray(repeated.length);
    pointWeights.write(0, repeated, repeated.length);
    for (Frame frame : frames) {
      frame.bind(UpdatePlan.WEIGHTS, pointWeights, 0);
      frame.bind(UpdatePlan.STORED, stored, 0);
      frame.bind(UpdatePlan.RATES, rates, 0);
    }
    scripts = chunks.scripts(this::write);
  }

  /** Returns the largest rate. */
  double run(FieldValues fields) {
    DoubleArray[] arrays = new DoubleArray[plan.arrays.size() + continuous.size()];
    for (int k = 0, count = plan.arrays.size(); k < arrays.length; k++) {
      arrays[k] =
          k < count
              ? chunks.data(fields.array(plan.arrays.get(k)), plan.lengths[k])
              : chunks.data(fields.vector(continuous.get(k - count)), chunks.shape.dimension());
    }
    double[] runValues = fields.runValues(program.function());
    chunks.team.run(frames.length, thread -> largest[thread] = run(thread, arrays, runValues));
    clearPadding();
    double result = 0;
    for (double rate : largest) {
      result = Math.max(result, rate);
    }
    return result;
  }

  private double run(int thread, DoubleArray[] arrays, double[] runValues) {
    Frame frame = frames[thread];
    for (int k = 0; k < arrays.length; k++) {
      frame.bind(UpdatePlan.ARRAYS + k, arrays[k], 0);
    }
    for (int k = 0; k < runValues.length; k++) {
      int at = plan.perRun.scratchIndex(k, lanes);
      Arrays.fill(frame.scratch, at, at + lanes, runValues[k]);
    }
    double[] zoneRates = CpuArray.of(rates);
    double result = 0;
    for (int k = 0; k < scripts.length; k++) {
      if (thread < scripts[k].length) {
        scripts[k][thread].run(frame);
        int end = Math.min(chunks.parts[k].start(thread + 1) * lanes, chunks.restriction.zones());
        for (int zone = chunks.parts[k].start(thread) * lanes; zone < end; zone++) {
          double rate = zoneRates[CpuArray.ORIGIN + zone];
          result = rate > result ? rate : result;
        }
      }
    }
    return result;
  }

  /** Those of the last run. */
  double[] zoneRates() {
    double[] values = new double[chunks.restriction.zones()];
    rates.read(0, values, values.length);
    return values;
  }

  private Script write(CpuRestriction part, int chunk) {
    int dimension = chunks.shape.dimension();
    int perBatch = chunks.shape.points() * program.storedPerPoint() * lanes;
    ScriptBuilder script = new ScriptBuilder();
    for (int batch = part.start(chunk), end = part.start(chunk + 1); batch < end; batch++) {
      for (int k = 0; k < continuous.size(); k++) {
        part.gather(
            script,
            plan.gathers.get(k),
            batch,
            batch + 1,
            CpuRestriction.Layout.of(plan.nodes, k * dimension, dimension, lanes, chunks.stride));
      }
      for (int k = 0; k < plan.lengths.length; k++) {
        script.seek(UpdatePlan.ARRAYS + k, CpuArray.ORIGIN + batch * plan.lengths[k] * lanes);
      }
      script
          .seek(UpdatePlan.STORED, CpuArray.ORIGIN + batch * perBatch)
          .seek(UpdatePlan.RATES, CpuArray.ORIGIN + batch * lanes)
          .call(plan.plan);
    }
    return part.finish(script);
  }

  /** The last batch's spare lanes repeat the last zone's nodes, and must add no force to them. */
  private void clearPadding() {
    int used = chunks.restriction.zones() % lanes;
    double[] data = CpuArray.of(stored);
    int perBatch = chunks.shape.points() * program.storedPerPoint() * lanes;
    for (int at = data.length - perBatch; used > 0 && at < data.length; at += lanes) {
      for (int lane = used; lane < lanes; lane++) {
        data[at + lane] = 0;
      }
    }
  }
}
