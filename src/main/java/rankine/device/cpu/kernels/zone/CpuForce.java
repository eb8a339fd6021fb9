package rankine.device.cpu.kernels.zone;

import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.Restriction;

/** Runs a {@link ForcePlan} over the batches of a part. */
final class CpuForce {
  private final ForcePlan plan;
  private final Chunks chunks;
  private final Frame[] frames;
  private final Script[][] sweeps;
  private final Script[][] settlements;

  CpuForce(ForcePlan plan, Chunks chunks, DoubleArray stored) {
    this.plan = plan;
    this.chunks = chunks;
    frames = chunks.frames(plan.plan.scratchDoubles());
    for (Frame frame : frames) {
      frame.bind(ForcePlan.STORED, stored, 0);
    }
    sweeps = chunks.scripts(this::write);
    settlements =
        chunks.scripts((part, chunk) -> part.settlement(chunk, plan.scatter, layout(true), true));
  }

  private CpuRestriction.Layout layout(boolean ofForce) {
    return CpuRestriction.Layout.of(
        ofForce ? plan.force : plan.velocity,
        0,
        chunks.shape.dimension(),
        chunks.lanes,
        chunks.stride);
  }

  private Script write(CpuRestriction part, int chunk) {
    int lanes = chunks.lanes;
    ScriptBuilder script = new ScriptBuilder();
    for (int batch = part.start(chunk), end = part.start(chunk + 1); batch < end; batch++) {
      if (plan.readsVelocity) {
        part.gather(script, plan.gather, batch, batch + 1, layout(false));
      }
      if (plan.withWork) {
        script.seek(ForcePlan.WORK, CpuArray.ORIGIN + batch * chunks.shape.l2Dofs() * lanes);
      }
      script.seek(ForcePlan.STORED, CpuArray.ORIGIN + batch * plan.storedPerZone * lanes);
      script.call(plan.plan);
      if (plan.withForce) {
        part.scatter(script, plan.scatter, batch, batch + 1, layout(true));
      }
    }
    return part.finish(script);
  }

  void run(
      Restriction.Part which,
      @Nullable DeviceVector force,
      DeviceVector velocity,
      @Nullable DeviceVector work) {
    int number = Chunks.number(which);
    CpuRestriction part = chunks.parts[number];
    chunks.team.run(
        part.chunks(),
        chunk -> {
          Frame frame = frames[chunk];
          if (work != null) {
            frame.bind(ForcePlan.VELOCITY, chunks.data(velocity, chunks.shape.dimension()), 0);
            frame.bind(ForcePlan.WORK, chunks.data(work.data(), chunks.shape.l2Dofs()), 0);
          }
          if (force != null) {
            part.bindTarget(frame, chunks.data(force, chunks.shape.dimension()));
          }
          sweeps[number][chunk].run(frame);
        });
    if (force != null) {
      chunks.team.run(part.chunks(), chunk -> settlements[number][chunk].run(frames[chunk]));
    }
  }
}
