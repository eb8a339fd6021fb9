package rankine.device.cpu;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import rankine.device.AssemblyKernels;
import rankine.device.BatchKernels;
import rankine.device.Batching;
import rankine.device.CgKernels;
import rankine.device.CgWorkspace;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.DslashKernels;
import rankine.device.FieldProgram;
import rankine.device.HaloKernels;
import rankine.device.HaloPlan;
import rankine.device.KernelDump;
import rankine.device.LatticeShape;
import rankine.device.Mailbox;
import rankine.device.PointProgram;
import rankine.device.Restriction;
import rankine.device.SparseKernels;
import rankine.device.VectorKernels;
import rankine.device.WallKernels;
import rankine.device.ZoneCompiler;
import rankine.device.ZoneKernels;
import rankine.device.ZoneProgram;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.device.cpu.internal.codegen.Dialect;
import rankine.device.cpu.internal.codegen.LoopPrinter;
import rankine.device.cpu.internal.codegen.Plan;
import rankine.device.cpu.internal.codegen.ScalarDialect;
import rankine.device.cpu.internal.codegen.SimdDialect;
import rankine.device.cpu.internal.codegen.Stage;
import rankine.device.cpu.internal.codegen.Warmup;
import rankine.device.cpu.internal.dense.CpuBatchKernels;
import rankine.device.cpu.internal.sparse.CpuAssemblyKernels;
import rankine.device.cpu.internal.sparse.CpuDslashKernels;
import rankine.device.cpu.internal.sparse.CpuSparseKernels;
import rankine.device.cpu.internal.sparse.PointPlan;
import rankine.device.cpu.internal.vector.CpuCgKernels;
import rankine.device.cpu.internal.vector.CpuHaloKernels;
import rankine.device.cpu.internal.vector.CpuMailbox;
import rankine.device.cpu.internal.vector.CpuVectorKernels;
import rankine.device.cpu.internal.vector.CpuWallKernels;
import rankine.device.cpu.internal.vector.VectorPlans;
import rankine.device.cpu.internal.zone.CpuZoneKernels;
import rankine.device.cpu.internal.zone.ZonePlans;
import rankine.support.Background;
import rankine.support.Host;
import rankine.support.Notices;
import rankine.support.Team;
import rankine.support.Text;

/** The processor's cores and the Java heap. Results depend on threads and lanes, not on timing. */
public final class CpuDevice implements Device {
  /** The longest array: Java indexes arrays with 32 bits. */
  public static final long MAX_ARRAY_LENGTH = CpuArray.MAX_INDEX - CpuArray.ORIGIN;

  /** With fewer quadrature points, a run starts on scalar code and does not wait for SIMD. */
  private static final long POINTS_WORTH_WAITING = 20_000;

  /** How long such a run may last before compiling SIMD code beside it pays. */
  private static final Duration SHORT_RUN = Duration.ofMillis(1200);

  private final Team team;
  private final Simd simd;
  private final KernelDump dump;
  private final Notices notices;
  private final VectorPlans vectorPlans;
  private final CpuVectorKernels vectorKernels;
  private volatile boolean closed;
  private boolean notedScalarStart;

  public CpuDevice(Team team, Simd simd, KernelDump dump, Notices notices) {
    this.team = team;
    this.simd = simd;
    this.dump = dump;
    this.notices = notices;
    vectorPlans = new VectorPlans(simd.lanes());
    vectorKernels = new CpuVectorKernels(team);
  }

  public Team team() {
    return team;
  }

  public Simd simd() {
    return simd;
  }

  @Override
  public String describe() {
    return "cpu, " + Host.processorModel() + ", " + simd.describe();
  }

  @Override
  public DoubleArray doubles(long length) {
    return new CpuArray(length);
  }

  @Override
  public VectorKernels vectorKernels() {
    return vectorKernels;
  }

  @Override
  public CgKernels cgKernels(CgWorkspace workspace) {
    return new CpuCgKernels(workspace, vectorPlans, vectorKernels, team);
  }

  @Override
  public HaloKernels haloKernels(HaloPlan plan) {
    return new CpuHaloKernels(plan);
  }

  @Override
  public WallKernels wallKernels(int[] rows, DoubleArray matrices) {
    return new CpuWallKernels(rows, matrices);
  }

  @Override
  public SparseKernels sparseKernels() {
    return new CpuSparseKernels(this);
  }

  @Override
  public BatchKernels batchKernels() {
    return new CpuBatchKernels(this);
  }

  @Override
  public DslashKernels dslashKernels(LatticeShape shape, int[] border) {
    return new CpuDslashKernels(this, shape, border);
  }

  @Override
  public Mailbox mailbox(int length, boolean inDeviceMemory) {
    return new CpuMailbox(length);
  }

  @Override
  public ZoneCompiler compile(ZoneProgram program, long zones) {
    return compile(program.named(), zones);
  }

  @Override
  public ZoneCompiler compile(FieldProgram program, long zones) {
    boolean wait = waitsForSimd(zones * program.shape().points());
    Background<ZonePlans> plans =
        new Background<>("planner", () -> ZonePlans.of(program, simd.lanes()));
    Background<Integer> warmup = new Background<>("warm-up", () -> warmUp(plans.get().hot(), wait));
    // A lane's run of zones should not span threads.
    int runLength = Math.clamp(zones / ((long) simd.lanes() * team.size()), 1, 4096);
    return new ZoneCompiler() {
      @Override
      public Batching batching() {
        return new Batching(simd.lanes(), runLength);
      }

      @Override
      public ZoneKernels bind(Restriction restriction) {
        dump(plans.get().hot());
        ZoneKernels kernels =
            new CpuZoneKernels(program, plans.get(), vectorPlans, restriction, team);
        if (wait) {
          warmup.get();
        }
        return kernels;
      }
    };
  }

  @Override
  public Supplier<AssemblyKernels> compile(PointProgram program, long points) {
    boolean wait = waitsForSimd(points);
    Background<Plan> plan = new Background<>("planner", () -> PointPlan.of(program, simd.lanes()));
    Background<Integer> warmup =
        new Background<>("warm-up", () -> warmUp(List.of(plan.get()), wait));
    return () -> {
      dump(List.of(plan.get()));
      if (wait) {
        warmup.get();
      }
      return new CpuAssemblyKernels(plan.get(), team);
    };
  }

  private boolean waitsForSimd(long points) {
    boolean wait = points >= POINTS_WORTH_WAITING;
    if (!wait && simd.lanes() > 1 && !notedScalarStart) {
      notedScalarStart = true;
      notices.note(
          "a problem this small starts on scalar code, and moves to SIMD if it runs for long.");
    }
    return wait;
  }

  private Set<Stage> stages(List<Plan> plans) {
    Set<Stage> stages = new LinkedHashSet<>();
    vectorPlans.all().forEach(plan -> stages.addAll(plan.stages()));
    plans.forEach(plan -> stages.addAll(plan.stages()));
    return stages;
  }

  private int warmUp(List<Plan> plans, boolean awaited) {
    if (!awaited) {
      LockSupport.parkNanos(SHORT_RUN.toNanos());
    }
    int failures =
        closed
            ? 0
            : Warmup.promote(stages(plans), awaited ? Math.min(team.size(), 8) : 1, () -> closed);
    if (failures > 0 && !closed) {
      notices.warn(
          Text.count(failures, "loop")
              + " stay on scalar code, which is several times slower: this JVM did"
              + " not compile their SIMD form. Use HotSpot with its C2 compiler enabled.");
    }
    return failures;
  }

  private void dump(List<Plan> plans) {
    Dialect dialect = simd.lanes() > 1 ? new SimdDialect(simd.lanes()) : new ScalarDialect();
    int number = 0;
    for (Stage stage : stages(plans)) {
      dump.write("loop-" + number++ + ".class", () -> LoopPrinter.print(stage.loop(), dialect));
    }
  }

  @Override
  public Runnable record(Runnable calls) {
    return calls;
  }

  @Override
  public boolean isAsynchronous() {
    return false;
  }

  @Override
  public void synchronize() {
    // Every kernel has finished when its call returns.
  }

  @Override
  public long usedBytes() {
    return 0;
  }

  @Override
  public void close() {
    closed = true;
  }
}
