package rankine.device.cpu.internal.zone;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.FieldProgram;
import rankine.device.FieldValues;
import rankine.device.PointField;
import rankine.device.Restriction;
import rankine.device.ZoneKernels;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.device.cpu.internal.codegen.Frame;
import rankine.device.cpu.internal.vector.VectorPlans;
import rankine.support.Team;

/** Runs the zone plans over all batches, a chunk to a thread. */
public final class CpuZoneKernels implements ZoneKernels {
  private final FieldProgram program;
  private final ZoneShape shape;
  private final ZonePlans plans;
  private final Team team;
  private final int lanes;
  private final int zones;
  private final Map<Restriction.Part, CpuRestriction> parts = new EnumMap<>(Restriction.Part.class);
  private final Frame[] frames;
  private final LocalSolver[] localSolvers;
  private final DoubleArray pointWeights;
  private final DoubleArray stored;

  /** By chunk and component: a partial sum or maximum. */
  private final double[][] partials;

  public CpuZoneKernels(
      FieldProgram program,
      ZonePlans plans,
      VectorPlans vectorPlans,
      Restriction restriction,
      Team team) {
    this.program = program;
    this.plans = plans;
    this.team = team;
    shape = program.shape();
    lanes = restriction.batching().lanes();
    zones = restriction.zones();
    for (Restriction.Part part : Restriction.Part.values()) {
      parts.put(part, new CpuRestriction(restriction, part, shape, team, vectorPlans));
    }
    int scratch = plans.scratchDoubles() + CpuSweep.extraScratch(shape, lanes);
    frames = new Frame[team.size()];
    localSolvers = new LocalSolver[team.size()];
    for (int thread = 0; thread < frames.length; thread++) {
      frames[thread] = new Frame(scratch);
      localSolvers[thread] = new LocalSolver(plans.localMass(), shape, frames[thread]);
    }
    partials = new double[team.size()][16];
    double[] weights = shape.pointWeights();
    double[] repeated = new double[weights.length * lanes];
    Arrays.setAll(repeated, k -> weights[k / lanes]);
    pointWeights = new CpuArray(repeated.length);
    pointWeights.write(0, repeated, repeated.length);
    stored =
        new CpuArray(
            restriction.batching().length(zones, shape.points() * program.storedPerPoint()));
  }

  private CpuRestriction part(Restriction.Part part) {
    return Objects.requireNonNull(parts.get(part));
  }

  @Override
  public Sweep mass(DoubleArray weights) {
    return new CpuSweep(plans.mass(), weights, shape.points(), this::part, team, frames);
  }

  @Override
  public Sweep kronecker(int number, DoubleArray scales) {
    int perZone = program.kroneckers().get(number).scalePerNode() ? shape.nodes() : 1;
    return new CpuSweep(plans.kroneckers().get(number), scales, perZone, this::part, team, frames);
  }

  @Override
  public double update(Fields fields) {
    return update(fields.named());
  }

  @Override
  public double[] zoneRates(Fields fields) {
    return zoneRates(fields.named());
  }

  @Override
  public double update(FieldValues fields) {
    return update(fields, new double[0]);
  }

  @Override
  public double[] zoneRates(FieldValues fields) {
    double[] rates = new double[zones];
    update(fields, rates);
    return rates;
  }

  private double update(FieldValues fields, double[] zoneRates) {
    double largest = 0;
    for (CpuRestriction part : parts.values()) {
      team.run(
          part.chunks(), chunk -> partials[chunk][0] = updateChunk(part, chunk, fields, zoneRates));
      for (int chunk = 0; chunk < part.chunks(); chunk++) {
        largest = Math.max(largest, partials[chunk][0]);
      }
    }
    clearPadding();
    return largest;
  }

  /** The last batch's spare lanes repeat the last zone's nodes, and must add no force to them. */
  private void clearPadding() {
    int used = zones % lanes;
    int end = CpuArray.ORIGIN + (int) stored.length();
    int perBatch = shape.points() * program.storedPerPoint() * lanes;
    for (int at = end - perBatch; used > 0 && at < end; at += lanes) {
      Arrays.fill(CpuArray.of(stored), at + used, at + lanes, 0);
    }
  }

  private double updateChunk(
      CpuRestriction part, int chunk, FieldValues fields, double[] zoneRates) {
    UpdatePlan update = plans.update();
    Frame frame = frames[chunk];
    List<PointField> continuous = program.function().read(PointField.Space.CONTINUOUS);
    DeviceVector[] vectors = new DeviceVector[continuous.size()];
    Arrays.setAll(vectors, k -> fields.vector(continuous.get(k)));
    DoubleArray[] arrays = new DoubleArray[update.arrays.size()];
    Arrays.setAll(arrays, k -> fields.array(update.arrays.get(k)));
    broadcast(frame, fields.runValues(program.function()));
    int dimension = shape.dimension();
    int rate = update.rate.scratchIndex(0, lanes);
    double largest = 0;
    for (int batch = part.start(chunk), end = part.start(chunk + 1); batch < end; batch++) {
      for (int field = 0; field < vectors.length * dimension; field++) {
        part.gather(
            frame,
            batch,
            batch + 1,
            vectors[field / dimension],
            field % dimension,
            update.nodes.scratchIndex(field, lanes));
      }
      bindArrays(frame, arrays, batch);
      frame.bind(UpdatePlan.WEIGHTS, pointWeights, 0);
      frame.bind(
          UpdatePlan.STORED, stored, batch * shape.points() * lanes * program.storedPerPoint());
      Arrays.fill(frame.scratch, rate, rate + lanes, 0);
      update.plan.run(frame);
      for (int lane = 0, zone = batch * lanes; lane < lanes && zone < zones; lane++, zone++) {
        largest = Math.max(largest, frame.scratch[rate + lane]);
        if (zone < zoneRates.length) {
          zoneRates[zone] = frame.scratch[rate + lane];
        }
      }
    }
    return largest;
  }

  private void broadcast(Frame frame, double[] runValues) {
    for (int k = 0; k < runValues.length; k++) {
      int at = plans.update().perRun.scratchIndex(k, lanes);
      Arrays.fill(frame.scratch, at, at + lanes, runValues[k]);
    }
  }

  /** Binds a batch's part of each array. The outputs per zone come last, and start at zero. */
  private void bindArrays(Frame frame, DoubleArray[] arrays, int batch) {
    int firstMaximum = arrays.length - program.function().written(PointField.Space.ZONE).size();
    for (int k = 0; k < arrays.length; k++) {
      int length = plans.update().lengths[k] * lanes;
      frame.bind(UpdatePlan.ARRAYS + k, arrays[k], batch * length);
      if (k >= firstMaximum) {
        int at = CpuArray.ORIGIN + batch * length;
        Arrays.fill(CpuArray.of(arrays[k]), at, at + length, 0);
      }
    }
  }

  @Override
  public void force(
      Restriction.Part which,
      @Nullable DeviceVector force,
      DeviceVector velocity,
      @Nullable DeviceVector work) {
    CpuRestriction part = part(which);
    team.run(part.chunks(), chunk -> forceChunk(part, chunk, force, velocity, work));
    if (force != null) {
      team.run(
          part.chunks(),
          chunk -> {
            for (int c = 0; c < force.components(); c++) {
              part.settle(chunk, force, c);
            }
          });
    }
  }

  private void forceChunk(
      CpuRestriction part,
      int chunk,
      @Nullable DeviceVector force,
      DeviceVector velocity,
      @Nullable DeviceVector work) {
    ForcePlan plan =
        force == null ? plans.workOnly() : work == null ? plans.forceOnly() : plans.forceAndWork();
    Frame frame = frames[chunk];
    int perBatch = shape.points() * program.storedPerPoint() * lanes;
    for (int batch = part.start(chunk), end = part.start(chunk + 1); batch < end; batch++) {
      if (work != null) {
        for (int c = 0; c < velocity.components(); c++) {
          part.gather(frame, batch, batch + 1, velocity, c, plan.velocity.scratchIndex(c, lanes));
        }
        frame.bind(ForcePlan.WORK, work.data(), batch * shape.locals() * lanes);
      }
      frame.bind(ForcePlan.STORED, stored, batch * perBatch);
      plan.plan.run(frame);
      for (int c = 0; force != null && c < force.components(); c++) {
        part.scatter(frame, batch, batch + 1, plan.force.scratchIndex(c, lanes), true, force, c);
      }
    }
  }

  @Override
  public double reportedNormSquared(DeviceVector field) {
    int product = CpuArray.ORIGIN + plans.norm().scratchDoubles();
    double sum = 0;
    for (CpuRestriction part : parts.values()) {
      team.run(
          part.chunks(),
          chunk -> {
            Arrays.fill(frames[chunk].scratch, product, product + lanes, 0);
            frames[chunk].bindScratch(ZoneOperatorPlan.PRODUCT, product);
            for (int batch = part.start(chunk); batch < part.start(chunk + 1); batch++) {
              frames[chunk].bind(
                  ZoneOperatorPlan.DATA, field.data(), batch * shape.locals() * lanes);
              plans.norm().run(frames[chunk]);
            }
          });
      for (int k = 0; k < part.chunks() * lanes; k++) {
        sum += frames[k / lanes].scratch[product + k % lanes];
      }
    }
    return sum;
  }

  @Override
  public void solveLocal(
      DoubleArray weights, DoubleArray inverseDiagonal, double tolerance, DeviceVector b) {
    for (CpuRestriction part : parts.values()) {
      team.run(
          part.chunks(),
          chunk -> {
            for (int batch = part.start(chunk), end = part.start(chunk + 1); batch < end; batch++) {
              localSolvers[chunk].solve(batch, weights, inverseDiagonal, tolerance, b.data());
            }
          });
    }
  }
}
