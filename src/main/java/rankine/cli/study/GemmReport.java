package rankine.cli.study;

import java.util.Arrays;
import java.util.Locale;
import rankine.bench.Repetitions;
import rankine.bench.gemm.GemmCheck;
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
import rankine.support.Text;
import rankine.support.host.Host;

/** What {@code rankine gemm} prints and records. Calls that measure are collective. */
record GemmReport(StudyReport report, Machine machine, GemmProblem problem) {

  void problem(double alpha, double beta) {
    Triple sizes = problem.sizes();
    report
        .section(
            "problem",
            "Product: m x n x k = %s, %s%s, %s, alpha %s, beta %s; operands %s",
            sizes,
            problem.transposeA() ? "T" : "N",
            problem.transposeB() ? "T" : "N",
            problem.precision().name().toLowerCase(Locale.ROOT),
            alpha,
            beta,
            ByteCounts.text(problem.operandBytes()))
        .with("m", sizes.m())
        .with("n", sizes.n())
        .with("k", sizes.k())
        .with("operand_bytes", problem.operandBytes());
  }

  void plan(GemmPlan plan) {
    Split split = plan.split();
    int ranks = plan.resources().ranks();
    String layout = plan.cyclic().map(BlockCyclic::toString).orElse("the plan's own");
    String residence =
        switch (plan.residence()) {
          case HOST -> "";
          case DEVICE -> ", on the GPU";
          case STREAMED -> ", on the host and streamed through the GPU";
        };
    report
        .section(
            "plan",
            "Plan: %s; grid %s on %d of %s, steps %s, tiles of %s%nLayout: %s%s",
            split,
            split.grid(),
            split.ranks(),
            Text.count(ranks, "rank"),
            split.steps(),
            split.tile(problem),
            layout,
            residence)
        .with("strategy", split.toString())
        .with("grid", split.grid())
        .with("steps", split.steps())
        .with("tile", split.tile(problem))
        .with("ranks", ranks)
        .with("working_ranks", split.ranks())
        .with("layout", layout)
        .with("residence", plan.residence().name().toLowerCase(Locale.ROOT));
    plannedTraffic(plan);
    plannedMemory(plan);
  }

  private void plannedTraffic(GemmPlan plan) {
    int ranks = plan.resources().ranks();
    double bound = Traffic.lowerBound(problem, ranks, plan.hostBytes(0) + plan.deviceBytes(0));
    double summa = Traffic.summa(problem, ranks);
    String redistribution =
        plan.cyclic().isPresent()
            ? " and " + ByteCounts.text(plan.redistributedBytes()) + " in redistribution"
            : "";
    report
        .section(
            "planned_bytes_moved",
            "Data moved per rank: at most %s%s; lower bound at this memory %s; SUMMA %s",
            ByteCounts.text(plan.movedBytes()),
            redistribution,
            ByteCounts.text(bound),
            ByteCounts.text(summa))
        .with("steps", plan.movedBytes())
        .with("redistribution", plan.redistributedBytes())
        .with("lower_bound", bound)
        .with("summa", summa);
  }

  private void plannedMemory(GemmPlan plan) {
    Resources resources = plan.resources();
    String host = against(plan.hostBytes(0), resources.hostBudget(), resources.ranks());
    String device = against(plan.deviceBytes(0), resources.deviceBudget(), resources.ranks());
    String line =
        "Planned peak per rank: host " + host + (resources.gpu() ? "; device " + device : "");
    report
        .section("planned_memory_bytes", line)
        .with("host", (long) plan.hostBytes(0))
        .with("device", (long) plan.deviceBytes(0))
        .with("host_budget", resources.hostBudget())
        .with("device_budget", resources.deviceBudget());
  }

  private String against(double bytes, long budget, int ranks) {
    double multiple = bytes * ranks / problem.operandBytes();
    return Text.format(
        "%s (%sbudget %s)",
        ByteCounts.text(bytes),
        Double.isFinite(multiple) ? Text.format("%.2f x the operands' share, ", multiple) : "",
        budget == Resources.UNLIMITED ? "none" : ByteCounts.text((double) budget));
  }

  /** Reports the layout of a product that has no plan. */
  void layout(BlockCyclic layout) {
    report.say("Layout: " + layout);
    report.put("layout", layout.toString());
  }

  void kernel(String description) {
    report.section("kernel", "Local products: " + description).with("name", description);
  }

  void check(GemmCheck.Verdict verdict) {
    report
        .section(
            "test",
            "Test %s: the largest error is %.2g of what rounding allows (%d entries singly, and a signed sum of all)",
            verdict.passed() ? "passed" : "FAILED",
            verdict.worst(),
            verdict.compared())
        .with("passed", verdict.passed())
        .with("error_over_tolerance", verdict.worst())
        .with("entries_compared", verdict.compared());
    if (!verdict.passed()) {
      report
          .failures()
          .add(
              "--test failed: the product differs from the reference. Check --alpha and --beta for overflow and underflow; otherwise please report it.");
    }
  }

  void times(Repetitions first, Repetitions timed, double flops) {
    report
        .section("first_seconds", "First product, with its allocations: %.4f ms", 1e3 * first.min())
        .with("time", first.min());
    report.time("seconds", "Time", timed);
    double rate = 1e-9 * flops / timed.median();
    double best = 1e-9 * flops / timed.min();
    int ranks = machine.comm().size();
    report
        .section(
            "rates",
            "Rate: %.2f GFLOP/s in total and %.2f per rank at the median; best %.2f in total",
            rate,
            rate / ranks,
            best)
        .with("gflops", rate)
        .with("gflops_per_rank", rate / ranks)
        .with("best_gflops", best)
        .with("median_seconds_by_rank", timed.byRank());
  }

  private long most(long value) {
    return (long) machine.comm().max((double) value);
  }

  void moved(DistributedGemm.Outcome outcome, boolean redistributes) {
    long moved = most(outcome.movedBytes());
    long redistributed = most(outcome.redistributedBytes());
    double seconds = machine.comm().max(outcome.redistributionSeconds());
    String redistribution =
        Text.format(
            " and %s in redistribution, which took %.4f ms of the last time",
            ByteCounts.text((double) redistributed), 1e3 * seconds);
    String line =
        "Measured data moved, busiest rank: "
            + ByteCounts.text((double) moved)
            + (redistributes ? redistribution : "");
    report
        .section("measured_bytes_moved", line)
        .with("steps", moved)
        .with("redistribution", redistributed)
        .with("redistribution_seconds", seconds);
  }

  void peaks(DistributedGemm gemm) {
    long[] host = machine.comm().allGather(gemm.hostMemory().peak());
    long[] device = machine.comm().allGather(gemm.deviceMemory().peak());
    String line =
        "Measured peak, largest rank: host " + largest(host) + onGpu("; device " + largest(device));
    report
        .section("measured_memory_bytes", line)
        .with("host_by_rank", host)
        .with("device_by_rank", device);
  }

  private static String largest(long[] bytes) {
    return ByteCounts.text((double) Arrays.stream(bytes).max().orElseThrow());
  }

  private String onGpu(String text) {
    return machine.device().accelerator().isPresent() ? text : "";
  }

  /** Runs the work, and reports the growth that the system sees, the JVM's and libraries' too. */
  void watchGrowth(Runnable work) {
    long hostBefore = Host.residentBytes();
    long deviceBefore = most(machine.device().usedBytes());
    work.run();
    long host = most(Host.peakResidentBytes() - hostBefore);
    long device = most(machine.device().usedBytes() - deviceBefore);
    String line =
        "Growth seen by the system, JVM and libraries included: host "
            + ByteCounts.text((double) host)
            + onGpu("; whole GPU " + ByteCounts.text((double) device));
    report.section("process_growth_bytes", line).with("host", host).with("device", device);
  }
}
