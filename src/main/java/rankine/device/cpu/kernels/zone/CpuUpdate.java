package rankine.device.cpu.kernels.zone;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PointField;
import rankine.support.Ints;

/**
 * Runs an {@link UpdatePlan} over all batches. No result depends on who computes it, so a thread
 * that has finished its own pieces takes those that a slower one has not begun.
 */
final class CpuUpdate {
  private static final int MOST_PIECES = 16;

  /** Longs between the threads' counts, which then have cache lines of their own. */
  private static final int SPACING = 16;

  private final FieldProgram program;
  private final UpdatePlan plan;
  private final Chunks chunks;
  private final int lanes;
  private final Frame[] frames;
  private final List<PointField> continuous;

  /** What the force needs of each zone. */
  final DoubleArray stored;

  private final DoubleArray rates;
  private final double[] largest;

  /** By the thread whose zones they are. */
  private final Piece[][] pieces;

  /** By thread: how many of its pieces have been begun in all runs. */
  private final AtomicLongArray begun;

  private long runs;

  private record Piece(Script script, int firstBatch, int endBatch) {}

  CpuUpdate(FieldProgram program, UpdatePlan plan, Chunks chunks) {
    this.program = program;
    this.plan = plan;
    this.chunks = chunks;
    lanes = chunks.lanes;
    continuous = program.function().read(PointField.Space.CONTINUOUS);
    long paddedZones = (long) chunks.restriction.batches() * lanes;
    stored = new CpuArray(paddedZones * program.keptPerZone());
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
    pieces = new Piece[frames.length][];
    chunks.team.run(pieces.length, thread -> pieces[thread] = cut(thread));
    begun = new AtomicLongArray((pieces.length + 1) * SPACING);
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
    runs++;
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
    double result = 0;
    for (int k = 0; k < pieces.length; k++) {
      int owner = (thread + k) % pieces.length;
      for (int next = claim(owner); next >= 0; next = claim(owner)) {
        result = Math.max(result, run(pieces[owner][next], frame));
      }
    }
    return result;
  }

  /** The number of a thread's next piece, or -1 if this run has begun them all. */
  private int claim(int owner) {
    int place = (owner + 1) * SPACING;
    long end = runs * pieces[owner].length;
    for (long count = begun.get(place); count < end; count = begun.get(place)) {
      if (begun.compareAndSet(place, count, count + 1)) {
        return (int) (count % pieces[owner].length);
      }
    }
    return -1;
  }

  private double run(Piece piece, Frame frame) {
    piece.script.run(frame);
    double[] zoneRates = CpuArray.of(rates);
    double result = 0;
    int end = Math.min(piece.endBatch * lanes, chunks.restriction.zones());
    for (int zone = piece.firstBatch * lanes; zone < end; zone++) {
      double rate = zoneRates[CpuArray.ORIGIN + zone];
      result = rate > result ? rate : result;
    }
    return result;
  }

  /** Those of the last run. */
  double[] zoneRates() {
    double[] values = new double[chunks.restriction.zones()];
    rates.read(0, values, values.length);
    return values;
  }

  private Piece[] cut(int thread) {
    List<Piece> own = new ArrayList<>();
    for (CpuRestriction part : chunks.parts) {
      int first = part.start(thread);
      int batches = part.start(thread + 1) - first;
      int count = Math.min(batches, frames.length == 1 ? 1 : MOST_PIECES);
      for (int k = 0; k < count; k++) {
        int from = first + Ints.shareStart(batches, count, k);
        int to = first + Ints.shareStart(batches, count, k + 1);
        own.add(new Piece(write(part, from, to), from, to));
      }
    }
    return own.toArray(Piece[]::new);
  }

  private Script write(CpuRestriction part, int from, int to) {
    int dimension = chunks.shape.dimension();
    int perBatch = program.keptPerZone() * lanes;
    ScriptBuilder script = new ScriptBuilder();
    for (int batch = from; batch < to; batch++) {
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
    int perBatch = program.keptPerZone() * lanes;
    for (int at = data.length - perBatch; used > 0 && at < data.length; at += lanes) {
      for (int lane = used; lane < lanes; lane++) {
        data[at + lane] = 0;
      }
    }
  }
}
