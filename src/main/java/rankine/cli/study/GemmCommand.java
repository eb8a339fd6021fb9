package rankine.cli.study;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import rankine.bench.Repetitions;
import rankine.bench.gemm.GemmCheck;
import rankine.bench.gemm.Scalapack;
import rankine.cli.flags.Flags;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.device.cpu.OpenBlas;
import rankine.device.dense.Product;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.Cublas;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.linalg.Machine;
import rankine.linalg.dense.BlockCyclic;
import rankine.linalg.dense.ByteCounts;
import rankine.linalg.dense.DistributedGemm;
import rankine.linalg.dense.GemmMatrix;
import rankine.linalg.dense.GemmPlan;
import rankine.linalg.dense.GemmPlanner;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Operand;
import rankine.linalg.dense.Residence;
import rankine.linalg.dense.Resources;
import rankine.linalg.dense.Strategy;
import rankine.support.AllocationException;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** {@code rankine gemm}: plans, runs, checks and times a distributed matrix product. */
public final class GemmCommand {
  private static final Study STUDY =
      new Study(
          "gemm",
          "-m M -n N -k K [flags]",
          "Computes C = alpha op(A) op(B) + beta C across the ranks, within a memory budget.",
          GemmFlags.ALL,
          CosmaSpellings.ALL);

  private final Options options;
  private final GemmProblem problem;
  private final Machine machine;
  private final Notices notices;
  private final GemmReport report;
  private final double alpha;
  private final double beta;

  private GemmCommand(Options options, GemmProblem problem, StudyReport output) {
    this.options = options;
    this.problem = problem;
    machine = output.machine();
    notices = output;
    report = new GemmReport(output, machine, problem);
    alpha = options.get(GemmFlags.ALPHA);
    beta = options.get(GemmFlags.BETA);
  }

  public static void run(List<String> arguments, Communicator comm, Console console) {
    STUDY.run(
        arguments,
        comm,
        console,
        options -> {
          GemmFlags.checkTogether(options);
          GemmProblem problem = GemmFlags.problem(options);
          return output -> new GemmCommand(options, problem, output).run();
        });
  }

  private void run() {
    report.problem(alpha, beta);
    try {
      if (options.get(Flags.DRY_RUN)) {
        report.plan(plan());
      } else if (options.get(GemmFlags.BACKEND).equals("scalapack")) {
        runScalapack();
      } else {
        runPlan(plan());
      }
    } catch (AllocationException e) {
      throw new RunFailedException(
          e.getMessage()
              + ", as less memory is free than was planned for. Lower "
              + (e.onDevice() ? "--max-device-memory." : "--max-memory."),
          e);
    }
  }

  private GemmPlan plan() {
    Resources free = options.get(Flags.RANKS) > 0 ? imagined() : Resources.free(machine);
    String cosma = options.has(GemmFlags.MEMORY) ? "" : CosmaSpellings.memoryLimit(machine.comm());
    if (!cosma.isEmpty()) {
      notices.note("COSMA_CPU_MAX_MEMORY stands for --max-memory " + cosma + ".");
    }
    Options limits = cosma.isEmpty() ? options : options.with(GemmFlags.MEMORY, cosma);
    Resources allowed =
        free.withBudgets(
            budget(limits, GemmFlags.MEMORY, free.hostBudget(), free.ranks()),
            budget(limits, GemmFlags.DEVICE_MEMORY, free.deviceBudget(), free.ranks()));
    Optional<BlockCyclic> cyclic =
        options.has(GemmFlags.CYCLIC)
            ? Optional.of(GemmFlags.layout(options, free.ranks()))
            : Optional.empty();
    return new GemmPlanner(problem, cyclic, Strategy.parse(options.get(GemmFlags.STEPS)))
        .plan(allowed);
  }

  private Resources imagined() {
    return new Resources(
        options.get(Flags.RANKS),
        Math.max(1, options.get(Flags.THREADS)),
        Flags.usesGpu(options),
        options.get(Flags.TRANSPORT).matches("auto|host"),
        Resources.UNLIMITED,
        Resources.UNLIMITED);
  }

  private long budget(Options limits, Setting<String> flag, long free, int ranks) {
    long asked = GemmFlags.budget(limits.get(flag), problem.operandBytes() / ranks);
    if (asked != Resources.UNLIMITED && asked > free) {
      notices.note(
          "%s is more than the %s that are free for each rank, so the plan keeps to those.",
          flag.name(), ByteCounts.text((double) free));
    }
    return Math.min(asked, free);
  }

  private Optional<OpenBlas> blas() {
    String kernel = options.get(GemmFlags.KERNEL);
    if (Flags.usesGpu(options) || kernel.equals("vector")) {
      return Optional.empty();
    }
    Optional<OpenBlas> blas = OpenBlas.find();
    if (blas.isEmpty() && kernel.equals("blas")) {
      throw new BadInputException(
          "--kernel blas needs libopenblas.so.0, which was not found. Install it, name it in RANKINE_BLAS, or use --kernel vector.");
    }
    return blas;
  }

  private void runPlan(GemmPlan plan) {
    boolean bare = options.get(GemmFlags.BACKEND).equals("cublas");
    if (bare && (plan.residence() != Residence.DEVICE || machine.comm().size() > 1)) {
      throw new BadInputException(
          "--backend cublas is one call on operands that fit one GPU. Use one rank, smaller sizes, and no --block-cyclic.");
    }
    report.plan(plan);
    try (DistributedGemm gemm = new DistributedGemm(machine, plan, blas())) {
      report.kernel(gemm.describe() + (bare ? ", in one bare call" : ""));
      report.watchGrowth(
          () -> {
            GemmMatrix a = gemm.allocate(Operand.A);
            GemmMatrix b = gemm.allocate(Operand.B);
            GemmMatrix c = gemm.allocate(Operand.C);
            if (bare) {
              measureCublas(a, b, c);
            } else {
              AtomicReference<DistributedGemm.Outcome> last = new AtomicReference<>();
              measure(a, b, c, () -> last.set(gemm.multiply(alpha, a, b, beta, c)));
              report.moved(Objects.requireNonNull(last.get()), plan.cyclic().isPresent());
            }
            report.peaks(gemm);
          });
    }
  }

  private void measureCublas(GemmMatrix a, GemmMatrix b, GemmMatrix c) {
    Product product =
        new Product(
            alpha,
            a.local(),
            problem.transposeA(),
            b.local(),
            problem.transposeB(),
            beta,
            c.local());
    try (Cublas cublas = new Cublas((CudaDevice) machine.device())) {
      measure(a, b, c, () -> cublas.multiply(product));
    }
  }

  private void runScalapack() {
    BlockCyclic layout = GemmFlags.layout(options, machine.comm().size());
    Optional<OpenBlas> blas = OpenBlas.find();
    blas.ifPresent(library -> library.useThreads(machine.team().size()));
    try (Scalapack scalapack = new Scalapack(machine.comm(), problem, layout)) {
      StudyMemory.refuseIfShort(machine, scalapack.needs(), "Use more hosts, or smaller sizes.");
      report.layout(layout);
      report.kernel(
          "ScaLAPACK on the BLAS that it is linked to"
              + blas.map(library -> "; the system has " + library.describe()).orElse(""));
      report.watchGrowth(
          () -> {
            try (GemmMatrix a = scalapack.allocate(Operand.A);
                GemmMatrix b = scalapack.allocate(Operand.B);
                GemmMatrix c = scalapack.allocate(Operand.C)) {
              measure(a, b, c, scalapack.product(alpha, a, b, beta, c));
            }
          });
    }
  }

  private void measure(GemmMatrix a, GemmMatrix b, GemmMatrix c, Runnable product) {
    GemmCheck check = new GemmCheck(problem, alpha, beta);
    check.fill(Operand.A, a);
    check.fill(Operand.B, b);
    check.fill(Operand.C, c);
    Repetitions first = Repetitions.measure(machine, 0, 1, product);
    if (options.get(GemmFlags.TEST)) {
      report.check(check.check(machine.comm(), c));
    }
    Repetitions timed =
        Repetitions.measure(machine, 0, options.get(GemmFlags.REPETITIONS), product);
    report.times(first, timed, alpha == 0 ? 0 : 2 * problem.sizes().volume());
  }
}
