package rankine.cli;

import java.util.Arrays;
import java.util.Locale;
import rankine.bench.GemmCheck;
import rankine.bench.Repetitions;
import rankine.linalg.Machine;
import rankine.linalg.dense.BlockCyclic;
import rankine.linalg.dense.ByteCounts;
import rankine.linalg.dense.DistributedGemm;
import rankine.linalg.dense.GemmPlan;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Resources;
import rankine.linalg.dense.Split;
import rankine.linalg.dense.Traffic;
import rankine.linalg.dense.Triple;
import rankine.support.Host;
import rankine.support.Text;

/** What {@code rankine gemm} prints and records. Calls that measure are collective. */
final class GemmReport {
  private final StudyReport report;
  private final Machine machine;
  private final GemmProblem problem;

  GemmReport(StudyReport report, Machine machine, GemmProblem problem) {
    this.report = report;
    this.machine = machine;
    this.problem = problem;
  }

  void problem(double alpha, double beta) {
    Triple sizes = problem.sizes();
    report.section(
        "problem",
        Text.format(
            "Product: m x n x k = %s, %s%s, %s, alpha %s, beta %s; operands %s",
            sizes,
            problem.transposeA() ? "T" : "N",
            problem.transposeB() ? "T" : "N",
            problem.precision().name().toLowerCase(Locale.ROOT),
            alpha,
            beta,
            ByteCounts.text(problem.operandBytes())),
        "m",
        sizes.m(),
        "n",
        sizes.n(),
        "k",
        sizes.k(),
        "operand_bytes",
        problem.operandBytes());
  }

  void plan(GemmPlan plan) {
    Split split = plan.split();
    int ranks = plan.resources().ranks();
    String layout = plan.cyclic().map(BlockCyclic::toString).orElse("the plan's own");
    report.section(
        "plan",
        Text.format(
            "Plan: %s; grid %s on %d of %s, steps %s, tiles of %s%nLayout: %s%s",
            split,
            split.grid(),
            split.ranks(),
            Text.count(ranks, "rank"),
            split.steps(),
            split.tile(problem),
            layout,
            switch (plan.residence()) {
              case HOST -> "";
              case DEVICE -> ", on the GPU";
              case STREAMED -> ", on the host and streamed through the GPU";
            }),
        "strategy",
        split.toString(),
        "grid",
        split.grid(),
        "steps",
        split.steps(),
        "tile",
        split.tile(problem),
        "ranks",
        ranks,
        "working_ranks",
        split.ranks(),
        "layout",
        layout,
        "residence",
        plan.residence().name().toLowerCase(Locale.ROOT));
    promises(plan);
  }

  private void promises(GemmPlan plan) {
    Resources resources = plan.resources();
    int ranks = resources.ranks();
    double memory = plan.hostBytes(0) + plan.deviceBytes(0);
    double bound = Traffic.lowerBound(problem, ranks, memory);
    double summa = Traffic.summa(problem, ranks);
    report.section(
        "planned_bytes_moved",
        Text.format(
            "Data moved per rank: at most %s%s; lower bound at this memory %s; SUMMA %s",
            ByteCounts.text(plan.movedBytes()),
            plan.cyclic().isPresent()
                ? " and " + ByteCounts.text(plan.redistributedBytes()) + " in redistribution"
                : "",
            ByteCounts.text(bound),
            ByteCounts.text(summa)),
        "steps",
        plan.movedBytes(),
        "redistribution",
        plan.redistributedBytes(),
        "lower_bound",
        bound,
        "summa",
        summa);
    report.section(
        "planned_memory_bytes",
        "Planned peak per rank: host "
            + against(plan.hostBytes(0), resources.hostBudget(), ranks)
            + (resources.gpu()
                ? "; device " + against(plan.deviceBytes(0), resources.deviceBudget(), ranks)
                : ""),
        "host",
        (long) plan.hostBytes(0),
        "device",
        (long) plan.deviceBytes(0),
        "host_budget",
        resources.hostBudget(),
        "device_budget",
        resources.deviceBudget());
  }

  private String against(double bytes, long budget, int ranks) {
    double multiple = bytes * ranks / problem.operandBytes();
    return Text.format(
        "%s (%sbudget %s)",
        ByteCounts.text(bytes),
        Double.isFinite(multiple) ? Text.format("%.2f x the operands' share, ", multiple) : "",
        budget == Resources.UNLIMITED ? "none" : ByteCounts.text((double) budget));
  }

  void kernel(String description) {
    report.section("kernel", "Local products: " + description, "name", description);
  }

  void check(GemmCheck.Verdict verdict) {
    report.section(
        "test",
        Text.format(
            "Test %s: the largest error is %.2g of what rounding allows (%d entries singly, and a signed sum of all)",
            verdict.passed() ? "passed" : "FAILED", verdict.worst(), verdict.compared()),
        "passed",
        verdict.passed(),
        "error_over_tolerance",
        verdict.worst(),
        "entries_compared",
        verdict.compared());
    if (!verdict.passed()) {
      report.fail(
          "--test failed: the product differs from the reference. Check --alpha and --beta for overflow and underflow; otherwise please report it.");
    }
  }

  void times(Repetitions first, Repetitions timed, double flops) {
    report.section(
        "first_seconds",
        Text.format("First product, with its allocations: %.4f ms", 1e3 * first.min()),
        "time",
        first.min());
    report.time("seconds", "Time", timed);
    double rate = 1e-9 * flops / timed.median();
    int ranks = machine.comm().size();
    report.section(
        "rates",
        Text.format(
            "Rate: %.2f GFLOP/s in total and %.2f per rank at the median; best %.2f in total",
            rate, rate / ranks, 1e-9 * flops / timed.min()),
        "gflops",
        rate,
        "gflops_per_rank",
        rate / ranks,
        "best_gflops",
        1e-9 * flops / timed.min(),
        "median_seconds_by_rank",
        timed.byRank());
  }

  private long most(long value) {
    return (long) machine.comm().max((double) value);
  }

  void moved(DistributedGemm.Outcome outcome, boolean redistributes) {
    long moved = most(outcome.movedBytes());
    long redistributed = most(outcome.redistributedBytes());
    double seconds = machine.comm().max(outcome.redistributionSeconds());
    report.section(
        "measured_bytes_moved",
        "Measured data moved, busiest rank: "
            + ByteCounts.text((double) moved)
            + (redistributes
                ? Text.format(
                    " and %s in redistribution, which took %.4f ms of the last time",
                    ByteCounts.text((double) redistributed), 1e3 * seconds)
                : ""),
        "steps",
        moved,
        "redistribution",
        redistributed,
        "redistribution_seconds",
        seconds);
  }

  void peaks(DistributedGemm gemm) {
    long[] host = machine.comm().allGather(gemm.hostMemory().peak());
    long[] device = machine.comm().allGather(gemm.deviceMemory().peak());
    report.section(
        "measured_memory_bytes",
        "Measured peak, largest rank: host "
            + largest(host)
            + (machine.device().isAsynchronous() ? "; device " + largest(device) : ""),
        "host_by_rank",
        host,
        "device_by_rank",
        device);
  }

  private static String largest(long[] bytes) {
    return ByteCounts.text((double) Arrays.stream(bytes).max().orElseThrow());
  }

  /**
   * What the system has seen since those figures, the JVM's and the libraries' own growth included.
   */
  void growth(long residentBefore, long deviceBefore) {
    long host = most(Host.peakResidentBytes() - residentBefore);
    long device = most(machine.device().usedBytes() - deviceBefore);
    report.section(
        "process_growth_bytes",
        "Growth seen by the system, JVM and libraries included: host "
            + ByteCounts.text((double) host)
            + (machine.device().isAsynchronous()
                ? "; whole GPU " + ByteCounts.text((double) device)
                : ""),
        "host",
        host,
        "device",
        device);
  }
}
