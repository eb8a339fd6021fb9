package rankine.linalg.dense;

import java.util.ArrayList;
import java.util.List;

/** Chooses the sequential steps for one grid. */
final class StepSearch {
  /** Smaller tiles save less memory than a few pages, and cost a message each. */
  private static final long SHORTEST_EDGE = 16;

  private StepSearch() {}

  /**
   * The cheapest plan found that fits the budgets. If there is none, or none is likely to cost less
   * than {@code toBeat}, it is one that does not fit.
   */
  static GemmPlan best(GemmPlan start, double toBeat) {
    GemmPlan plan = shrink(start, toBeat);
    return plan.excess() > 0 ? plan : polish(plan);
  }

  /** The first plan found that fits the budgets, or else the smallest. */
  static GemmPlan shrink(GemmPlan start) {
    return shrink(start, Double.POSITIVE_INFINITY);
  }

  /** Adds the steps that save most memory for their cost, until the plan fits or none saves any. */
  private static GemmPlan shrink(GemmPlan start, double toBeat) {
    GemmPlan plan = start;
    while (plan.excess() > 0) {
      double size = size(plan);
      double cost = Costs.of(plan);
      GemmPlan next = null;
      double bestPrice = Double.POSITIVE_INFINITY;
      for (GemmPlan candidate : neighbours(plan, false)) {
        double saved = size - size(candidate);
        double price = (Costs.of(candidate) - cost) / saved;
        if (saved > 0 && price < bestPrice) {
          next = candidate;
          bestPrice = price;
        }
      }
      if (next == null || (bestPrice >= 0 && cost > toBeat)) {
        break;
      }
      plan = next;
    }
    return plan;
  }

  private static double size(GemmPlan plan) {
    return plan.hostBytes(0) + (plan.residence() == Residence.DEVICE ? plan.deviceBytes(0) : 0);
  }

  private static GemmPlan polish(GemmPlan start) {
    GemmPlan plan = start;
    double cost = Costs.of(plan);
    for (boolean improved = true; improved; ) {
      improved = false;
      for (GemmPlan candidate : neighbours(plan, true)) {
        double own = Costs.of(candidate);
        if (own < cost && candidate.excess() == 0) {
          plan = candidate;
          cost = own;
          improved = true;
        }
      }
    }
    return plan;
  }

  /** A second step only brings a second buffer, so larger strides are among the choices. */
  private static List<GemmPlan> neighbours(GemmPlan plan, boolean fewerToo) {
    Triple steps = plan.split().steps();
    Triple block = plan.problem().sizes().cutInto(plan.split().grid());
    List<GemmPlan> plans = new ArrayList<>();
    for (Axis axis : Axis.ALL) {
      long now = steps.get(axis);
      long most = Math.ceilDiv(block.get(axis), SHORTEST_EDGE);
      long[] counts =
          fewerToo
              ? new long[] {now + 1 + now / 8, 4 * now, now - 1 - now / 8, now / 2, 1}
              : new long[] {2 * now, 4 * now};
      for (long wanted : counts) {
        long count = Math.clamp(wanted, 1, most);
        if (count != now) {
          plans.add(plan.withSteps(steps.with(axis, count)));
        }
      }
    }
    return plans;
  }
}
