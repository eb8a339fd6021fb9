package rankine.device.cpu.kernels.zone;

import java.util.ArrayList;
import java.util.List;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.ZoneShape;
import rankine.support.Ints;

/**
 * Plans the passage of fields between a zone's nodes and its points, by sum factorisation. In 3D
 * the last axis is contracted for the whole zone and the others slab by slab, so that what one
 * stage writes is still in cache for the next.
 *
 * <p>At the points, term b is the derivative along axis b, and the value is the term after those.
 */
final class TensorMap {
  private final Plan plan;
  private final int dimension;
  private final int fields;
  private final int nodes;
  private final int points;
  private final int planes;

  /** The data once the axes from this index up are at points; the last entry is at the nodes. */
  private final Region[] levels;

  private final List<List<Contraction.Link>> links = new ArrayList<>();

  /** Values only. */
  static TensorMap values(Plan plan, ZoneShape shape, Region atNodes) {
    TensorMap map = new TensorMap(plan, shape, 1, shape.localValues(), atNodes, false);
    for (int axis = 0; axis < shape.dimension(); axis++) {
      map.links.add(List.of(new Contraction.Link(0, shape.localValues(), 0)));
    }
    return map;
  }

  /** Gradients in the continuous basis, and values too if asked. */
  static TensorMap gradients(
      Plan plan, ZoneShape shape, int fields, Region atNodes, boolean withValues) {
    TensorMap map = new TensorMap(plan, shape, fields, shape.values(), atNodes, true);
    for (int axis = 0; axis < shape.dimension(); axis++) {
      int value = shape.dimension() - 1 - axis;
      List<Contraction.Link> step = new ArrayList<>();
      for (int term = 0; term < (axis > 0 || withValues ? value + 1 : value); term++) {
        step.add(new Contraction.Link(term, shape.values(), term + 1));
      }
      step.add(new Contraction.Link(value, shape.derivatives(), 0));
      map.links.add(step);
    }
    return map;
  }

  private TensorMap(
      Plan plan,
      ZoneShape shape,
      int fields,
      LineMatrix basis,
      Region atNodes,
      boolean derivatives) {
    this.plan = plan;
    this.fields = fields;
    dimension = shape.dimension();
    nodes = basis.columns();
    points = basis.rows();
    planes = slabPoints(shape) / Ints.power(points, Math.min(2, dimension));
    levels = new Region[dimension + 1];
    levels[dimension] = atNodes;
    for (int axis = 1; axis < dimension; axis++) {
      int items = axis == 2 ? points * nodes * nodes : planes * points * nodes;
      levels[axis] = plan.scratch(fields, derivatives ? dimension - axis + 1 : 1, items);
    }
  }

  /** The points handled together: a plane of a large 3D zone, or else the whole zone. */
  static int slabPoints(ZoneShape shape) {
    return shape.dimension() == 3 && shape.points() > 27
        ? shape.points() / shape.weights().length
        : shape.points();
  }

  /** Plans the interpolation to one slab's points. Slabs must be planned in order. */
  void forward(int slab, Region atPoints) {
    for (int axis = slab == 0 ? dimension - 1 : Math.min(1, dimension - 1); axis >= 0; axis--) {
      Contraction.plan(
          plan,
          links.get(axis),
          nodeSide(axis, slab),
          axis == 0 ? atPoints : levels[axis],
          lines(axis));
    }
  }

  /** Plans the transpose for one slab; the nodes hold the result after the last slab. */
  void backward(int slab, Region atPoints) {
    boolean last = dimension < 3 || (slab + 1) * planes == points;
    for (int axis = 0; axis < (last ? dimension : 2); axis++) {
      List<Contraction.Link> transposed =
          links.get(axis).stream().map(Contraction.Link::transposed).toList();
      Contraction.plan(
          plan, transposed, axis == 0 ? atPoints : levels[axis], nodeSide(axis, slab), lines(axis));
    }
  }

  private Region nodeSide(int axis, int slab) {
    return levels[axis + 1].from(axis == 1 ? slab * planes * nodes * nodes : 0);
  }

  private Contraction.Lines lines(int axis) {
    int outer = axis == 2 ? 1 : axis == 0 && dimension > 1 ? planes * points : planes;
    return new Contraction.Lines(fields, outer, Ints.power(nodes, axis));
  }
}
