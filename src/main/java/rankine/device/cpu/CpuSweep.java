package rankine.device.cpu;

import java.util.Arrays;
import java.util.function.Function;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.Restriction;
import rankine.device.Tally;
import rankine.device.ZoneKernels;
import rankine.support.Team;

/** Gather, a zone operator and scatter, for each wanted component of each batch. */
final class CpuSweep implements ZoneKernels.Sweep {
  private final ZoneOperatorPlan operator;
  private final DoubleArray data;
  private final int dataPerZone;
  private final Function<Restriction.Part, CpuRestriction> parts;
  private final Team team;
  private final Frame[] frames;

  /** By chunk and component: x · Ax. The spare length keeps threads off each other's lines. */
  private final double[][] products;

  CpuSweep(
      ZoneOperatorPlan operator,
      DoubleArray data,
      int dataPerZone,
      Function<Restriction.Part, CpuRestriction> parts,
      Team team,
      Frame[] frames) {
    this.operator = operator;
    this.data = data;
    this.dataPerZone = dataPerZone;
    this.parts = parts;
    this.team = team;
    this.frames = frames;
    products = new double[frames.length][16];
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
      for (int c = 0; c < x.components(); c++) {
        scalars[CpuArray.ORIGIN + tally.sums() + c] += products[chunk][c];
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
    Arrays.fill(products[chunk], 0);
    for (int batch = part.start(chunk), end = part.start(chunk + 1); batch < end; batch++) {
      addBatch(part, frames[chunk], batch, wanted, x, y, products[chunk]);
    }
  }

  private void addBatch(
      CpuRestriction part,
      Frame frame,
      int batch,
      int wanted,
      DeviceVector x,
      DeviceVector y,
      double[] sums) {
    int lanes = operator.plan().lanes();
    int product = operator.product().scratchIndex(0, lanes);
    frame.bind(ZoneOperatorPlan.DATA, data, batch * dataPerZone * lanes);
    for (int rest = wanted; rest != 0; rest &= rest - 1) {
      int c = Integer.numberOfTrailingZeros(rest);
      Arrays.fill(frame.scratch, product, product + lanes, 0);
      part.gather(frame, batch, x, c, operator.in().scratchIndex(0, lanes));
      operator.plan().run(frame);
      part.scatter(frame, batch, operator.out().scratchIndex(0, lanes), false, y, c);
      double sum = 0;
      for (int lane = 0; lane < lanes; lane++) {
        sum += frame.scratch[product + lane];
      }
      sums[c] += sum;
    }
  }
}
