package rankine.linalg.dense;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * Finds the split that moves least within the budgets. It needs no ranks and allocates no matrix.
 */
public final class GemmPlanner {
  /**
   * Up to this many ranks an explanation is thorough; beyond, it may name a few percent too many.
   */
  private static final int THOROUGH = 4096;

  /** The grids that an explanation looks at, for each rank count beyond that. */
  private static final int TRIED = 24;

  /** A rank count is called the smallest when this many below it do not fit. */
  private static final int LOOK_BACK = 12;

  private final GemmProblem problem;
  private final Optional<BlockCyclic> cyclic;
  private final Strategy forced;

  /** A planner for operands in the plan's own layout. */
  public GemmPlanner(GemmProblem problem) {
    this(problem, Optional.empty(), Strategy.FREE);
  }

  public GemmPlanner(GemmProblem problem, Optional<BlockCyclic> cyclic, Strategy forced) {
    this.problem = problem;
    this.cyclic = cyclic;
    this.forced = forced;
  }

  /**
   * Finds a plan, which is the same on every rank. On GPUs, the operands stay on the device if they
   * can.
   *
   * @throws RunFailedException if nothing fits, with what is needed and what would do
   */
  public GemmPlan plan(Resources resources) {
    long wanted =
        (long)
            Math.max(
                forced.grid().map(Triple::volume).orElse(1.0),
                (double) cyclic.map(BlockCyclic::ranks).orElse(1L));
    if (wanted > resources.ranks()) {
      throw new BadInputException(
          "the parallel steps or the block-cyclic grid need %d ranks, and the run has %d. Start more, or ask for fewer.",
          wanted, resources.ranks());
    }
    for (Residence residence : residences(resources)) {
      Optional<GemmPlan> plan = cheapest(starts(resources, residence));
      if (plan.isPresent()) {
        return plan.get();
      }
    }
    throw new RunFailedException(explain(resources));
  }

  /**
   * Grids that leave k whole go first. They need the least memory, so under a tight budget one of
   * them sets a cost that soon ends the search on each of the others.
   */
  private Optional<GemmPlan> cheapest(List<GemmPlan> starts) {
    List<GemmPlan> ordered = new ArrayList<>(starts);
    ordered.sort(Comparator.comparing(start -> start.split().grid().k() > 1));
    GemmPlan best = null;
    double toBeat = Double.POSITIVE_INFINITY;
    for (GemmPlan start : ordered) {
      if (Costs.floor(problem.sizes(), start.split().grid()) <= toBeat
          && hasRoomForOperands(start)) {
        GemmPlan plan = forced.steps().isPresent() ? start : StepSearch.best(start, toBeat);
        if (plan.excess() == 0 && Costs.of(plan) < toBeat) {
          best = plan;
          toBeat = Costs.of(plan);
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private List<Residence> residences(Resources resources) {
    if (!resources.gpu()) {
      return List.of(Residence.HOST);
    }
    return cyclic.isPresent()
        ? List.of(Residence.STREAMED)
        : List.of(Residence.DEVICE, Residence.STREAMED);
  }

  private List<GemmPlan> starts(Resources resources, Residence residence) {
    return forced
        .grid()
        .map(List::of)
        .orElseGet(() -> Grids.promising(problem.sizes(), resources.ranks()))
        .stream()
        .map(
            grid ->
                new GemmPlan(problem, resources, cyclic, residence, new Split(grid, Triple.ONES))
                    .withSteps(forced.steps().orElse(Triple.ONES)))
        .toList();
  }

  private boolean hasRoomForOperands(GemmPlan plan) {
    Resources resources = plan.resources();
    return problem.operandBytes() / plan.split().ranks()
        <= (double)
            (plan.residence() == Residence.DEVICE
                ? resources.deviceBudget()
                : resources.hostBudget());
  }

  private GemmPlan shrunk(GemmPlan start) {
    return forced.steps().isPresent() ? start : StepSearch.shrink(start);
  }

  /**
   * Whether that many ranks would do, with a block-cyclic grid, if there is one, grown to use them.
   */
  private boolean fitsOn(Resources resources, int ranks) {
    GemmPlanner planner =
        new GemmPlanner(
            problem,
            cyclic.map(
                layout ->
                    BlockCyclic.onSquarestGrid(layout.blockRows(), layout.blockColumns(), ranks)),
            forced);
    return residences(resources).stream()
        .flatMap(residence -> planner.starts(resources.withRanks(ranks), residence).stream())
        .filter(this::hasRoomForOperands)
        .limit(ranks <= THOROUGH ? Long.MAX_VALUE : TRIED)
        .anyMatch(start -> shrunk(start).excess() == 0);
  }

  /**
   * Bisects, and then looks below the result: a count may fit while the next, with its other grids,
   * does not.
   */
  private OptionalInt fewestRanks(Resources resources) {
    double room =
        (double) Math.max(resources.hostBudget(), resources.gpu() ? resources.deviceBudget() : 0);
    long tooFew =
        (long)
            Math.clamp(
                Math.ceil(problem.operandBytes() / room) - 1, resources.ranks(), Integer.MAX_VALUE);
    long enough = tooFew;
    for (long stride = 1 + tooFew / 64; ; stride *= 4) {
      if (enough == Integer.MAX_VALUE) {
        return OptionalInt.empty();
      }
      enough = Math.min(Integer.MAX_VALUE, tooFew + stride);
      if (fitsOn(resources, (int) enough)) {
        break;
      }
      tooFew = enough;
    }
    while (enough - tooFew > 1) {
      long middle = (tooFew + enough) / 2;
      if (fitsOn(resources, (int) middle)) {
        enough = middle;
      } else {
        tooFew = middle;
      }
    }
    long least = enough <= THOROUGH ? resources.ranks() + 1L : enough;
    for (long lower = enough - 2; lower >= Math.max(least, enough - LOOK_BACK); lower--) {
      enough = fitsOn(resources, (int) lower) ? lower : enough;
    }
    return OptionalInt.of((int) enough);
  }

  private String explain(Resources resources) {
    GemmPlan nearest =
        residences(resources).stream()
            .flatMap(residence -> starts(resources, residence).stream())
            .map(this::shrunk)
            .min(Comparator.comparingDouble(GemmPlan::excess))
            .orElseThrow();
    StringJoiner needs = new StringJoiner(", and ");
    shortage("host", nearest.hostBytes(0), resources.hostBudget()).ifPresent(needs::add);
    shortage("device", nearest.deviceBytes(0), resources.deviceBudget()).ifPresent(needs::add);
    OptionalInt ranks = forced.grid().isPresent() ? OptionalInt.empty() : fewestRanks(resources);
    String remedy =
        ranks.isPresent()
            ? "The smallest rank count that would do is "
                + ranks.getAsInt()
                + ", each with as many bytes; or allow more memory"
            : forced.grid().isPresent()
                ? "Allow more memory"
                : "No rank count would do; allow more memory";
    return Text.format(
        "no plan fits on %s: each needs %s. %s%s.",
        Text.count(resources.ranks(), "rank"),
        needs,
        remedy,
        forced.equals(Strategy.FREE) ? "" : ", or leave the steps to the planner");
  }

  private static Optional<String> shortage(String memory, double needed, long budget) {
    return needed <= (double) budget
        ? Optional.empty()
        : Optional.of(
            Text.format(
                "%s of %s memory (%.0f bytes) and has %s, so %s is missing",
                ByteCounts.text(needed),
                memory,
                needed,
                ByteCounts.text((double) budget),
                ByteCounts.text(needed - (double) budget)));
  }
}
