package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.Tally;
import rankine.device.kernel.ZoneShape;

/** Gather, a zone operator on each component, and scatter, for each group of batches. */
final class CpuSweep {
  private static final int SOURCE = CpuRestriction.ASIDE - 1;

  private final Plan operator;
  private final int fields;
  private final int components;
  private final int dataPerBatch;
  private final Chunks chunks;
  private final Frame[] frames;
  private final int groupDoubles;

  /** Where a frame's scratch array has a vector of x · Ax for each component, and then a group. */
  private final int products;

  private final int group;

  /** Written at the first use. */
  private @Nullable Scripts scripts;

  /** By part and chunk. */
  private record Scripts(Script[][] sweeps, Script[][] settlements) {}

  /** The operator treats so many components at once, which lie {@link #groupVectors} apart. */
  CpuSweep(Plan operator, int fields, int dataPerZone, Chunks chunks) {
    this.operator = operator;
    this.fields = fields;
    this.chunks = chunks;
    components = chunks.shape.dimension();
    int lanes = chunks.lanes;
    dataPerBatch = dataPerZone * lanes;
    groupDoubles = groupVectors(chunks.shape, lanes) * lanes;
    products = CpuArray.ORIGIN + operator.scratchDoubles();
    group = products + components * lanes;
    frames = chunks.frames(group + components * groupDoubles);
  }

  static int groupVectors(ZoneShape shape, int lanes) {
    return CpuRestriction.groupSize(shape, lanes) * shape.nodes();
  }

  /** Its loops beside the operator's. */
  static List<Plan> moves(int lanes, int components) {
    return List.of(
        ZoneMoves.gather(lanes, components, SOURCE).packed(),
        CpuRestriction.Scatter.of(MoveLoops.Kind.ADD, lanes, components).own().packed());
  }

  void add(Restriction.Part which, DoubleArray data, DeviceVector x, DeviceVector y, Tally tally) {
    Scripts scripts = Objects.requireNonNullElseGet(this.scripts, this::write);
    this.scripts = scripts;
    int number = Chunks.number(which);
    CpuRestriction part = chunks.parts[number];
    chunks.team.run(
        part.chunks(),
        chunk -> {
          Frame frame = frames[chunk];
          Arrays.fill(frame.scratch, products, group, 0);
          frame.bind(ZoneOperatorPlan.DATA, data, 0);
          frame.bindScratch(ZoneOperatorPlan.FIELD, group);
          frame.bindScratch(ZoneOperatorPlan.PRODUCT, products);
          frame.bind(SOURCE, chunks.data(x, components), 0);
          part.bindTarget(frame, chunks.data(y, components));
          scripts.sweeps[number][chunk].run(frame);
        });
    chunks.team.run(part.chunks(), chunk -> scripts.settlements[number][chunk].run(frames[chunk]));
    double[] scalars = CpuArray.of(tally.scalars());
    for (int chunk = 0; chunk < part.chunks(); chunk++) {
      for (int k = 0; k < components * chunks.lanes; k++) {
        scalars[CpuArray.ORIGIN + tally.sums() + k / chunks.lanes] +=
            frames[chunk].scratch[products + k];
      }
    }
  }

  private Scripts write() {
    int lanes = chunks.lanes;
    int batchDoubles = chunks.shape.nodes() * lanes;
    CpuRestriction.Layout layout =
        new CpuRestriction.Layout(components, group - CpuArray.ORIGIN, groupDoubles, chunks.stride);
    ZoneMoves gather = ZoneMoves.gather(lanes, components, SOURCE);
    CpuRestriction.Scatter scatter =
        CpuRestriction.Scatter.of(MoveLoops.Kind.ADD, lanes, components);
    Chunks.Author sweep =
        (part, chunk) -> {
          ScriptBuilder script = new ScriptBuilder();
          for (int from = part.start(chunk), end = part.start(chunk + 1), to;
              from < end;
              from = to) {
            to = Math.min(end, part.groupEnd(from));
            part.gather(script, gather, from, to, layout);
            for (int c = 0; c < components; c += fields) {
              script.seek(ZoneOperatorPlan.PRODUCT, products + c * lanes);
              for (int batch = from; batch < to; batch++) {
                script
                    .seek(ZoneOperatorPlan.DATA, CpuArray.ORIGIN + batch * dataPerBatch)
                    .seek(
                        ZoneOperatorPlan.FIELD,
                        group + c * groupDoubles + (batch - from) * batchDoubles)
                    .call(operator);
              }
            }
            part.scatter(script, scatter, from, to, layout);
          }
          return part.finish(script);
        };
    return new Scripts(
        chunks.scripts(sweep),
        chunks.scripts((part, chunk) -> part.settlement(chunk, scatter, layout, false)));
  }
}
