package rankine.device.cpu.internal.zone;

import java.util.Arrays;
import java.util.function.Function;
import rankine.device.CgWorkspace;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.Restriction;
import rankine.device.Tally;
import rankine.device.ZoneKernels;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.device.cpu.internal.codegen.Frame;
import rankine.device.cpu.internal.codegen.Plan;
import rankine.support.Team;

/** Gather, a zone operator and scatter, for each wanted component of each group of batches. */
final class CpuSweep implements ZoneKernels.Sweep {
  private final Plan operator;
  private final DoubleArray data;
  private final int dataPerBatch;
  private final Function<Restriction.Part, CpuRestriction> parts;
  private final Team team;
  private final Frame[] frames;

  /** Where a frame's scratch array has a vector of x · Ax for each component, and then a group. */
  private final int products;

  private final int group;

  CpuSweep(
      Plan operator,
      DoubleArray data,
      int dataPerZone,
      Function<Restriction.Part, CpuRestriction> parts,
      Team team,
      Frame[] frames) {
    this.operator = operator;
    this.data = data;
    this.parts = parts;
    this.team = team;
    this.frames = frames;
    dataPerBatch = dataPerZone * operator.lanes();
    products = CpuArray.ORIGIN + operator.scratchDoubles();
    group = products + CgWorkspace.MAX_COMPONENTS * operator.lanes();
  }

  /** The scratch doubles that a sweep needs after those of its operator. */
  static int extraScratch(ZoneShape shape, int lanes) {
    return (CgWorkspace.MAX_COMPONENTS + CpuRestriction.groupSize(shape, lanes) * shape.nodes())
        * lanes;
  }

  @Override
  public void add(Restriction.Part which, DeviceVector x, DeviceVector y, Tally tally) {
    CpuRestriction part = parts.apply(which);
    double[] scalars = CpuArray.of(tally.scalars());
    int wanted = wantedMask(tally, x.components());
    team.run(part.chunks(), chunk -> addChunk(part, chunk, wanted, x, y));
    team.run(
        part.chunks(),
        chunk -> {
          for (int rest = wanted; rest != 0; rest &= rest - 1) {
            part.settle(chunk, y, Integer.numberOfTrailingZeros(rest));
          }
        });
    for (int chunk = 0; chunk < part.chunks(); chunk++) {
      for (int k = 0; k < x.components() * operator.lanes(); k++) {
        scalars[CpuArray.ORIGIN + tally.sums() + k / operator.lanes()] +=
            frames[chunk].scratch[products + k];
      }
    }
  }

  private static int wantedMask(Tally tally, int components) {
    int mask = 0;
    for (int c = 0; c < components; c++) {
      mask |= CpuArray.of(tally.scalars())[CpuArray.ORIGIN + tally.wanted() + c] != 0 ? 1 << c : 0;
    }
    return mask;
  }

  private void addChunk(
      CpuRestriction part, int chunk, int wanted, DeviceVector x, DeviceVector y) {
    Frame frame = frames[chunk];
    Arrays.fill(frame.scratch, products, group, 0);
    frame.bind(ZoneOperatorPlan.DATA, data, 0);
    frame.bindScratch(ZoneOperatorPlan.FIELD, group);
    frame.bindScratch(ZoneOperatorPlan.PRODUCT, products);
    for (int from = part.start(chunk), end = part.start(chunk + 1), to; from < end; from = to) {
      to = Math.min(end, part.groupEnd(from));
      for (int rest = wanted; rest != 0; rest &= rest - 1) {
        int c = Integer.numberOfTrailingZeros(rest);
        frame.origins[ZoneOperatorPlan.PRODUCT] = products + c * operator.lanes();
        part.gather(frame, from, to, x, c, group);
        operate(frame, from, to, part.batchDoubles());
        part.scatter(frame, from, to, group, false, y, c);
      }
    }
  }

  private void operate(Frame frame, int from, int to, int batchDoubles) {
    for (int batch = from; batch < to; batch++) {
      frame.origins[ZoneOperatorPlan.DATA] = CpuArray.ORIGIN + batch * dataPerBatch;
      frame.origins[ZoneOperatorPlan.FIELD] = group + (batch - from) * batchDoubles;
      operator.run(frame);
    }
  }
}
