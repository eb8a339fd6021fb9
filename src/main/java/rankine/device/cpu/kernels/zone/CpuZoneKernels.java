package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.RowHooks;
import rankine.device.kernel.Tally;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;
import rankine.support.threads.Team;

/** Attaches the zone plans to a mesh. */
public final class CpuZoneKernels implements ZoneKernels {
  private final FieldProgram program;
  private final ZoneShape shape;
  private final ZonePlans plans;
  private final Chunks chunks;
  private final ObjLongConsumer<List<Plan>> prepare;
  private final CpuUpdate update;
  private final @Nullable CpuForce[] forces = new CpuForce[ZonePlans.FORCE_FORMS];
  private final CpuSweep mass;
  private final LocalSolver localSolver;
  private final Frame[] normFrames;
  private final Script[][] norms;

  /** Calls {@code prepare} with each plan that it makes later, and the points that it serves. */
  public CpuZoneKernels(
      FieldProgram program,
      ZonePlans plans,
      Restriction restriction,
      Team team,
      ObjLongConsumer<List<Plan>> prepare) {
    this.program = program;
    this.plans = plans;
    this.prepare = prepare;
    shape = program.shape();
    chunks = new Chunks(restriction, shape, team);
    update = new CpuUpdate(program, plans.update, chunks);
    forces[0] = new CpuForce(plans.force(0), chunks, update.stored);
    mass = new CpuSweep(plans.mass, shape.dimension(), shape.points(), chunks);
    localSolver = new LocalSolver(plans.local, chunks);
    normFrames = chunks.frames(plans.norm.scratchDoubles() + chunks.lanes);
    norms = chunks.scripts(this::writeNorm);
  }

  @Override
  public Sweep mass(DoubleArray given) {
    DoubleArray weights = chunks.data(given, shape.points());
    return new Sweep() {
      @Override
      public void add(Restriction.Part part, DeviceVector x, DeviceVector y, Tally tally) {
        mass.add(part, weights, x, y, tally);
      }

      @Override
      public Optional<HookedSweep> hooked(RowHooks hooks, HookedSweep.Rows rows) {
        HookPlans hookPlans =
            new HookPlans(
                hooks,
                chunks,
                rows.components(),
                shape.points(),
                (stride, longest) ->
                    ZoneOperatorPlan.mass(
                        chunks.lanes, shape, rows.components(), stride, false, longest));
        prepare.accept(hookPlans.all(), (long) chunks.restriction.zones() * shape.points());
        return Optional.of(new CpuHookedSweep(hookPlans, chunks, weights, rows));
      }
    };
  }

  @Override
  public Sweep kronecker(int number, DoubleArray scales) {
    int perZone = program.kroneckers().get(number).scalePerNode() ? shape.nodes() : 1;
    CpuSweep sweep = new CpuSweep(plans.kroneckers.get(number), 1, perZone, chunks);
    return (part, x, y, tally) -> sweep.add(part, chunks.data(scales, perZone), x, y, tally);
  }

  @Override
  public double update(FieldValues fields) {
    return update.run(fields);
  }

  @Override
  public double[] zoneRates(FieldValues fields) {
    update.run(fields);
    return update.zoneRates();
  }

  @Override
  public void force(
      Restriction.Part part,
      @Nullable DeviceVector force,
      DeviceVector velocity,
      @Nullable DeviceVector work) {
    int form = force == null ? 2 : work == null ? 1 : 0;
    CpuForce kernel = forces[form];
    if (kernel == null) {
      kernel = new CpuForce(plans.force(form), chunks, update.stored);
      forces[form] = kernel;
    }
    kernel.run(part, force, velocity, work);
  }

  private Script writeNorm(CpuRestriction part, int chunk) {
    ScriptBuilder script = new ScriptBuilder();
    for (int batch = part.start(chunk); batch < part.start(chunk + 1); batch++) {
      script
          .seek(ZoneOperatorPlan.DATA, CpuArray.ORIGIN + batch * shape.l2Dofs() * chunks.lanes)
          .call(plans.norm);
    }
    return script.build();
  }

  @Override
  public double reportedNormSquared(DeviceVector field) {
    int product = CpuArray.ORIGIN + plans.norm.scratchDoubles();
    chunks.team.run(
        normFrames.length,
        thread -> {
          Frame frame = normFrames[thread];
          Arrays.fill(frame.scratch, product, product + chunks.lanes, 0);
          frame.bindScratch(ZoneOperatorPlan.PRODUCT, product);
          frame.bind(ZoneOperatorPlan.DATA, chunks.data(field.data(), shape.l2Dofs()), 0);
          for (Script[] part : norms) {
            if (thread < part.length) {
              part[thread].run(frame);
            }
          }
        });
    double sum = 0;
    for (int k = 0; k < normFrames.length * chunks.lanes; k++) {
      sum += normFrames[k / chunks.lanes].scratch[product + k % chunks.lanes];
    }
    return sum;
  }

  @Override
  public void solveLocal(
      DoubleArray weights, DoubleArray inverseDiagonal, double tolerance, DeviceVector b) {
    localSolver.solve(
        chunks.data(weights, shape.points()),
        chunks.data(inverseDiagonal, shape.l2Dofs()),
        tolerance,
        chunks.data(b.data(), shape.l2Dofs()));
  }
}
