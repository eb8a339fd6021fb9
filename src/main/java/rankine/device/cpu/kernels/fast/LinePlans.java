package rankine.device.cpu.kernels.fast;

import java.util.Arrays;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.LoopBuilder.Cursor;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.LinePlan;

/**
 * The loops of line solves. A copy's components lie side by side and fill the SIMD lanes, so one
 * loop serves every axis of every lattice. A table's first column holds copies, and its second
 * rows.
 */
final class LinePlans {
  static final int COPIES = 1;
  static final int FACTORS = 2;
  static final int SCALES = 3;
  static final int X = 4;
  static final int Y = 5;

  /** In doubles: the next batches' rows have their copies just beyond those of this one. */
  private static final int COPIES_AHEAD = 16;

  private LinePlans() {}

  /** A walk for each component. */
  private static Cursor[] rows(LoopBuilder loop, int slot, int components) {
    Cursor[] cursors = new Cursor[components];
    Arrays.setAll(cursors, _ -> loop.jump(Region.plain(slot), 1));
    return cursors;
  }

  /** copy = S x. Its first walks are the components of x. */
  static Plan gather(int components) {
    Plan plan = new Plan(1);
    plan.streams(COPIES, COPIES_AHEAD);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    Cursor[] x = rows(loop, X, components);
    Cursor copy = loop.jump(Region.plain(COPIES), 0);
    Expr scale = loop.walk(Region.plain(SCALES), 1).load(0);
    for (int c = 0; c < components; c++) {
      copy.store(c, scale.times(x[c].load(0)));
    }
    loop.end();
    return plan;
  }

  /** y += S copy, and x · S copy to the scratch array. Its first walks are x's, and then y's. */
  static Plan scatter(int components) {
    Plan plan = new Plan(1);
    plan.streams(COPIES, COPIES_AHEAD);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    Cursor[] x = rows(loop, X, components);
    Cursor[] y = rows(loop, Y, components);
    Cursor copy = loop.jump(Region.plain(COPIES), 0);
    Expr scale = loop.walk(Region.plain(SCALES), 1).load(0);
    Cursor sums = loop.walk(Region.plain(Frame.SCRATCH), 0);
    for (int c = 0; c < components; c++) {
      Expr value = scale.times(copy.load(c));
      y[c].store(0, y[c].load(0).plus(value));
      sums.store(c, value.fma(x[c].load(0), sums.load(c)));
    }
    loop.end();
    return plan;
  }

  /**
   * One zone's step of D⁻¹ L⁻¹, or of L⁻ᵀ, on many lines. Its walks are the zone's nodes, and then
   * its triangle, whose entries are {@code spacing} vectors apart.
   */
  static Plan step(int lanes, int degree, int spacing, boolean forward) {
    Plan plan = new Plan(lanes);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    Cursor[] nodes = new Cursor[degree + 1];
    Arrays.setAll(nodes, _ -> loop.jump(Region.plain(COPIES), 0));
    Cursor triangle = loop.walk(Region.plain(FACTORS), 0);
    Expr[] values = new Expr[degree + 1];
    for (int turn = 0; turn <= degree; turn++) {
      int i = forward ? turn : degree - turn;
      values[i] = nodes[i].load(0);
      for (int earlier = 0; earlier < turn; earlier++) {
        int j = forward ? earlier : degree - earlier;
        int entry = LinePlan.entry(Math.max(i, j), Math.min(i, j));
        values[i] = triangle.load(entry * spacing).fma(values[j], values[i]);
      }
      if (forward) {
        nodes[i].store(0, values[i].times(triangle.load(LinePlan.entry(i, i) * spacing)));
      } else if (turn > 0) {
        nodes[i].store(0, values[i]);
      }
    }
    loop.end();
    return plan;
  }

  /**
   * u -= (u_last - u_first) w at a zone's nodes but its first, on many cyclic lines. Its walks are
   * the line's two ends, those nodes, and their w, whose entries are {@code spacing} vectors apart.
   */
  static Plan join(int lanes, int degree, int spacing) {
    Plan plan = new Plan(lanes);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    Cursor[] nodes = new Cursor[degree + 2];
    Arrays.setAll(nodes, _ -> loop.jump(Region.plain(COPIES), 0));
    Cursor weights = loop.walk(Region.plain(FACTORS), 0);
    Expr gap = nodes[0].load(0).minus(nodes[1].load(0));
    for (int i = 0; i < degree; i++) {
      nodes[2 + i].store(0, weights.load(i * spacing).fma(gap, nodes[2 + i].load(0)));
    }
    loop.end();
    return plan;
  }

  /** Gives the first node of many lines, its first walk, the value of their last. */
  static Plan close(int lanes) {
    Plan plan = new Plan(lanes);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    Cursor first = loop.jump(Region.plain(COPIES), 0);
    first.store(0, loop.jump(Region.plain(COPIES), 0).load(0));
    loop.end();
    return plan;
  }
}
