package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.ZoneShape;
import rankine.support.Ints;

/** Plans symmetric operators on one scalar field of one batch. */
final class ZoneOperatorPlan {
  /** The slot of the operator's weights or scales. */
  static final int DATA = 1;

  /** The slot of the field, which the result overwrites. */
  static final int FIELD = 2;

  /** The slot of a vector for each field, which gains field · result, lane by lane. */
  static final int PRODUCT = 3;

  /**
   * The steps of a whole plane that AVX-512's 32 registers can take. It has the same arithmetic as
   * its lines in three loops, and less than half their stores.
   */
  private static final int PLANE_BUDGET = 500;

  private static final Region NODES = Region.plain(FIELD);

  private final Plan plan;
  private final int dimension;
  private final LineMatrix matrix;

  /** The fields that are treated together, and the vectors between them. */
  private final int fields;

  private final int fieldStride;

  private ZoneOperatorPlan(int lanes, int dimension, LineMatrix matrix) {
    this(lanes, dimension, matrix, 1, 0);
  }

  private ZoneOperatorPlan(
      int lanes, int dimension, LineMatrix matrix, int fields, int fieldStride) {
    this.plan = new Plan(lanes);
    this.dimension = dimension;
    this.matrix = matrix;
    this.fields = fields;
    this.fieldStride = fieldStride;
  }

  /** Bᵀ W B. */
  static Plan mass(int lanes, int dimension, LineMatrix basis) {
    return new ZoneOperatorPlan(lanes, dimension, basis).mass(true, _ -> {});
  }

  /**
   * Bᵀ W B on several continuous fields, with or without each one's product.
   *
   * @param longest is given the loop with the most arithmetic, before that ends
   */
  static Plan mass(
      int lanes,
      ZoneShape shape,
      int fields,
      int fieldStride,
      boolean withProducts,
      Consumer<LoopBuilder> longest) {
    ZoneOperatorPlan mass =
        new ZoneOperatorPlan(lanes, shape.dimension(), shape.values(), fields, fieldStride);
    // The weights come from memory, so those of the next batch are fetched meanwhile.
    mass.plan.streams(DATA, shape.points());
    return mass.mass(withProducts, longest);
  }

  /** A symmetric matrix of that size on several fields. Its data is its lower triangle, by rows. */
  static Plan symmetric(
      int lanes, int size, int fields, int fieldStride, Consumer<LoopBuilder> longest) {
    Plan plan = new Plan(lanes);
    plan.streams(DATA, LinePlan.entry(size, 0));
    LoopBuilder loop = plan.loop(fields);
    LoopBuilder.Cursor field = loop.walk(NODES, fieldStride);
    LoopBuilder.Cursor entries = loop.walk(Region.plain(DATA), 0);
    Expr[] given = field.load(0, size, 1);
    for (int row = 0; row < size; row++) {
      int i = row;
      field.store(
          i,
          Expr.dot(
              Expr.vector(size, j -> entries.load(LinePlan.entry(Math.max(i, j), Math.min(i, j)))),
              given));
    }
    longest.accept(loop);
    loop.end();
    return plan;
  }

  /** As many of the first axes as the budget allows go out and back within registers. */
  private Plan mass(boolean withProduct, Consumer<LoopBuilder> longest) {
    int fused = 0;
    while (fused < dimension && core(fused + 1, NODES, withProduct).cost() <= Loop.BUDGET) {
      fused++;
    }
    boolean sharesLines =
        fused == 1 && fields > 1 && sharedLines(1, NODES, withProduct).cost() <= Loop.BUDGET;
    if (sharesLines
        && dimension > 1
        && Processor.runsAvx512(plan.lanes())
        && sharedLines(2, NODES, withProduct).cost() <= PLANE_BUDGET) {
      fused = 2;
    }
    Region[] levels = new Region[dimension + 1];
    levels[dimension] = new Region(FIELD, 0, fieldStride, 0, 1);
    for (int axis = dimension - 1; axis >= fused; axis--) {
      int items = Ints.power(matrix.rows(), dimension - axis) * Ints.power(matrix.columns(), axis);
      levels[axis] = plan.scratch(fields, 1, items);
      Contraction.plan(plan, matrix, levels[axis + 1], levels[axis], lines(axis));
    }
    LoopBuilder core =
        sharesLines
            ? sharedLines(fused, levels[fused], withProduct)
            : core(fused, levels[fused], withProduct);
    longest.accept(core);
    core.end();
    for (int axis = fused; axis < dimension; axis++) {
      Contraction.plan(plan, matrix.transposed(), levels[axis], levels[axis + 1], lines(axis));
    }
    return plan;
  }

  /** The lines along an axis, when the axes after it have been contracted. */
  private Contraction.Lines lines(int axis) {
    return new Contraction.Lines(
        fields,
        Ints.power(matrix.rows(), dimension - 1 - axis),
        Ints.power(matrix.columns(), axis));
  }

  private LoopBuilder core(int axes, Region inPlace, boolean withProduct) {
    int size = Ints.power(matrix.columns(), axes);
    LoopBuilder loop = plan.loop(Ints.power(matrix.rows(), dimension - axes), fields);
    LoopBuilder.Cursor block = loop.walk(inPlace, size, inPlace.fieldStride());
    LoopBuilder.Cursor weights = loop.walk(Region.plain(DATA), Ints.power(matrix.rows(), axes), 0);
    Expr[] given = block.load(0, size, 1);
    Expr[] values = outAndBack(given, axes, weights, 0);
    block.store(values, 1);
    if (withProduct) {
      addProduct(loop.walk(Region.plain(PRODUCT), 0, 1), 0, given, values);
    }
    return loop;
  }

  /**
   * Each layer along the last axis comes back before the next goes out, so few values are alive.
   */
  private Expr[] outAndBack(Expr[] tensor, int axes, LoopBuilder.Cursor weights, int firstPoint) {
    if (axes == 0) {
      return new Expr[] {tensor[0].times(weights.load(firstPoint))};
    }
    int inner = tensor.length / matrix.columns();
    Expr[] layers = Contraction.apply(matrix, tensor, inner);
    for (int layer = 0; layer < matrix.rows(); layer++) {
      Expr[] back =
          outAndBack(
              Arrays.copyOfRange(layers, layer * inner, (layer + 1) * inner),
              axes - 1,
              weights,
              firstPoint + layer * Ints.power(matrix.rows(), axes - 1));
      System.arraycopy(back, 0, layers, layer * inner, inner);
    }
    return Contraction.apply(matrix.transposed(), layers, inner);
  }

  /**
   * The core along one axis or two. Along the first it applies a line's own small matrix, which
   * serves all fields.
   */
  private LoopBuilder sharedLines(int axes, Region inPlace, boolean withProduct) {
    int width = matrix.columns();
    int size = Ints.power(width, axes);
    int points = Ints.power(matrix.rows(), axes);
    LoopBuilder loop = plan.loop(Ints.power(matrix.rows(), dimension - axes));
    LoopBuilder.Cursor block = loop.walk(inPlace, size);
    LoopBuilder.Cursor weights = loop.walk(Region.plain(DATA), points);
    LoopBuilder.Cursor products = loop.walk(Region.plain(PRODUCT), 0);
    Expr[][][] entries = new Expr[points / matrix.rows()][][];
    Arrays.setAll(entries, k -> lineMatrix(weights.load(k * matrix.rows(), matrix.rows(), 1)));
    for (int field = 0; field < fields; field++) {
      Expr[] given = block.load(field * inPlace.fieldStride(), size, 1);
      Expr[] lines = axes == 1 ? given : Contraction.apply(matrix, given, width);
      Expr[] values =
          Expr.vector(
              lines.length,
              k ->
                  Expr.dot(
                      entries[k / width][k % width],
                      Arrays.copyOfRange(lines, k - k % width, k - k % width + width)));
      values = axes == 1 ? values : Contraction.apply(matrix.transposed(), values, width);
      for (int i = 0; i < size; i++) {
        block.store(field * inPlace.fieldStride() + i, values[i]);
      }
      if (withProduct) {
        addProduct(products, field, given, values);
      }
    }
    return loop;
  }

  /**
   * Bᵀ W B for one line. An entry and its mirror image are the sum and difference of two halves.
   */
  private Expr[][] lineMatrix(Expr[] weights) {
    int last = matrix.columns() - 1;
    Expr[][] entries = new Expr[last + 1][last + 1];
    for (int i = 0; 2 * i <= last; i++) {
      for (int j = i; i + j <= last; j++) {
        Expr even = Expr.ZERO;
        Expr odd = Expr.ZERO;
        for (int q = 0, twin = weights.length - 1; q <= twin; q++, twin--) {
          double here = matrix.at(q, i) * matrix.at(q, j);
          double there = matrix.at(twin, i) * matrix.at(twin, j);
          even =
              (q == twin ? weights[q] : weights[q].plus(weights[twin]))
                  .fma((here + there) / 2, even);
          odd = weights[q].minus(weights[twin]).fma((here - there) / 2, odd);
        }
        entries[i][j] = even.plus(odd);
        entries[j][i] = entries[i][j];
        entries[last - i][last - j] = even.minus(odd);
        entries[last - j][last - i] = entries[last - i][last - j];
      }
    }
    return entries;
  }

  private static Expr[] times(Expr[] left, Expr[] right) {
    return IntStream.range(0, left.length)
        .mapToObj(i -> left[i].times(right[i]))
        .toArray(Expr[]::new);
  }

  private static void addProduct(LoopBuilder.Cursor sums, int field, Expr[] left, Expr[] right) {
    sums.store(field, sums.load(field).plus(Expr.dot(left, right)));
  }

  /** Adds the squared norm of (C ⊗ C ⊗ C) data to the product. */
  static Plan norm(int lanes, int dimension, LineMatrix change) {
    ZoneOperatorPlan norm = new ZoneOperatorPlan(lanes, dimension, change);
    int items = Ints.power(change.rows(), dimension);
    Region changed = norm.contract(Region.plain(DATA), 0, dimension);
    LoopBuilder loop = norm.plan.loop(items);
    Expr[] value = loop.walk(changed, 1).load(0, 1, 1);
    addProduct(loop.walk(Region.plain(PRODUCT), 0), 0, value, value);
    loop.end();
    return norm.plan;
  }

  /** Applies a square matrix along a range of axes, into new scratch space. */
  private Region contract(Region source, int firstAxis, int endAxis) {
    Region current = source;
    for (int axis = firstAxis; axis < endAxis; axis++) {
      Region next = plan.scratch(Ints.power(matrix.rows(), dimension));
      Contraction.plan(plan, matrix, current, next, lines(axis));
      current = next;
    }
    return current;
  }

  /** S (K ⊗ K ⊗ K) S. The two scalings ride on the first and the last contraction. */
  static Plan kronecker(int lanes, int dimension, FieldProgram.Kronecker operator) {
    LineMatrix factor = operator.factor();
    ZoneOperatorPlan kronecker = new ZoneOperatorPlan(lanes, dimension, factor);
    Plan plan = kronecker.plan;
    int size = factor.rows();
    int lines = Ints.power(size, dimension - 1);
    int step = operator.scalePerNode() ? 1 : 0;
    // A line with all its loads is about size² / 2 + 8 size steps.
    boolean rides = dimension > 1 && size * (size / 2 + 8) <= Loop.BUDGET;

    Region scaled = plan.scratch(lines * size);
    LoopBuilder first = plan.loop(lines);
    Expr[] line =
        times(
            first.walk(NODES, size).load(0, size, 1),
            first.walk(Region.plain(DATA), step * size).load(0, size, step));
    first.walk(scaled, size).store(rides ? Contraction.apply(factor, line, 1) : line, 1);
    first.end();

    Region contracted =
        rides
            ? kronecker.contract(scaled, 1, dimension - 1)
            : kronecker.contract(scaled, 0, dimension);
    LoopBuilder last = plan.loop(lines);
    LoopBuilder.Cursor nodes = last.walk(NODES, 1);
    Expr[] given = nodes.load(0, size, lines);
    line = last.walk(contracted, 1).load(0, size, lines);
    line =
        times(
            rides ? Contraction.apply(factor, line, 1) : line,
            last.walk(Region.plain(DATA), step).load(0, size, step * lines));
    nodes.store(line, lines);
    addProduct(last.walk(Region.plain(PRODUCT), 0), 0, given, line);
    last.end();
    return plan;
  }
}
