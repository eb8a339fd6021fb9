package rankine.device.cpu;

import java.util.Arrays;
import rankine.device.LineMatrix;
import rankine.device.expr.Expr;
import rankine.support.Ints;

/**
 * A symmetric operator on one scalar field of one batch.
 *
 * @param product gains in · out, lane by lane
 */
record ZoneOperatorPlan(Plan plan, Region in, Region out, Region product) {
  /** The slot of the operator's weights or scales. */
  static final int DATA = 1;

  private static ZoneOperatorPlan empty(int lanes, int nodes) {
    Plan plan = new Plan(lanes);
    return new ZoneOperatorPlan(plan, plan.scratch(nodes), plan.scratch(nodes), plan.scratch(1));
  }

  /** Bᵀ W B. As many of the first axes as the budget allows go out and back within registers. */
  static ZoneOperatorPlan mass(int lanes, int dimension, LineMatrix basis) {
    int nodes = basis.columns();
    int points = basis.rows();
    ZoneOperatorPlan mass = empty(lanes, Ints.power(nodes, dimension));
    Plan plan = mass.plan;
    int fused = 0;
    while (fused < dimension
        && mass.core(basis, fused + 1, 1, mass.in, mass.out).cost() <= Loop.BUDGET) {
      fused++;
    }
    Region[] levels = new Region[dimension + 1];
    levels[dimension] = mass.in;
    for (int axis = dimension - 1; axis >= fused; axis--) {
      levels[axis] = plan.scratch(Ints.power(points, dimension - axis) * Ints.power(nodes, axis));
      Contraction.plan(plan, basis, levels[axis + 1], levels[axis], lines(basis, dimension, axis));
    }
    Region atCore = levels[fused];
    levels[dimension] = mass.out;
    mass.core(basis, fused, Ints.power(points, dimension - fused), atCore, levels[fused]).end();
    for (int axis = fused; axis < dimension; axis++) {
      Contraction.plan(
          plan, basis.transposed(), levels[axis], levels[axis + 1], lines(basis, dimension, axis));
    }
    return mass;
  }

  private static Contraction.Lines lines(LineMatrix matrix, int dimension, int axis) {
    return new Contraction.Lines(
        1, Ints.power(matrix.rows(), dimension - 1 - axis), Ints.power(matrix.columns(), axis));
  }

  private LoopBuilder core(LineMatrix basis, int axes, int blocks, Region source, Region result) {
    int size = Ints.power(basis.columns(), axes);
    LoopBuilder loop = plan.loop(blocks);
    LoopBuilder.Cursor from = loop.walk(source, size);
    LoopBuilder.Cursor to = source.equals(result) ? from : loop.walk(result, size);
    LoopBuilder.Cursor weights = loop.walk(Region.plain(DATA), Ints.power(basis.rows(), axes));
    Expr[] given = from.load(0, size, 1);
    Expr[] values = given;
    for (int axis = axes - 1; axis >= 0; axis--) {
      values = Contraction.apply(basis, values, Ints.power(basis.columns(), axis));
    }
    Expr[] weighted = values.clone();
    Arrays.setAll(weighted, point -> weighted[point].times(weights.load(point)));
    values = weighted;
    for (int axis = 0; axis < axes; axis++) {
      values = Contraction.apply(basis.transposed(), values, Ints.power(basis.columns(), axis));
    }
    finish(loop, to, given, values);
    return loop;
  }

  private void finish(LoopBuilder loop, LoopBuilder.Cursor to, Expr[] given, Expr[] values) {
    for (int i = 0; i < values.length; i++) {
      to.store(i, values[i]);
    }
    LoopBuilder.Cursor sum = loop.walk(product, 0);
    sum.store(0, sum.load(0).plus(Expr.dot(given, values)));
  }

  /** The squared norm of (C ⊗ C ⊗ C) data, added to the product. */
  static ZoneOperatorPlan norm(int lanes, int dimension, LineMatrix change) {
    int items = Ints.power(change.rows(), dimension);
    ZoneOperatorPlan norm = empty(lanes, items);
    Region current = Region.plain(DATA);
    for (int axis = 0; axis < dimension; axis++) {
      Region next = axis % 2 == 0 ? norm.in : norm.out;
      Contraction.plan(norm.plan, change, current, next, lines(change, dimension, axis));
      current = next;
    }
    LoopBuilder loop = norm.plan.loop(items);
    Expr value = loop.walk(current, 1).load(0);
    LoopBuilder.Cursor sum = loop.walk(norm.product, 0);
    sum.store(0, value.fma(value, sum.load(0)));
    loop.end();
    return norm;
  }

  /** S (K ⊗ K ⊗ K) S, where S has a number for each node or one for the zone. */
  static ZoneOperatorPlan kronecker(
      int lanes, int dimension, LineMatrix factor, boolean scalePerNode) {
    int size = factor.rows();
    int nodes = Ints.power(size, dimension);
    int step = scalePerNode ? 1 : 0;
    ZoneOperatorPlan operator = empty(lanes, nodes);
    Plan plan = operator.plan;
    Region[] buffers = {plan.scratch(nodes), plan.scratch(nodes)};
    LoopBuilder scale = plan.loop(nodes / size);
    LoopBuilder.Cursor scaled = scale.walk(buffers[0], size);
    Expr[] line = scale.walk(operator.in, size).load(0, size, 1);
    Expr[] scales = scale.walk(Region.plain(DATA), step * size).load(0, size, step);
    for (int i = 0; i < size; i++) {
      scaled.store(i, line[i].times(scales[i]));
    }
    scale.end();
    for (int axis = 0; axis < dimension; axis++) {
      Contraction.plan(
          plan, factor, buffers[axis % 2], buffers[(axis + 1) % 2], lines(factor, dimension, axis));
    }
    LoopBuilder rescale = plan.loop(nodes / size);
    Expr[] values = rescale.walk(buffers[dimension % 2], size).load(0, size, 1);
    Expr[] again = rescale.walk(Region.plain(DATA), step * size).load(0, size, step);
    Arrays.setAll(values, i -> values[i].times(again[i]));
    operator.finish(
        rescale,
        rescale.walk(operator.out, size),
        rescale.walk(operator.in, size).load(0, size, 1),
        values);
    rescale.end();
    return operator;
  }
}
