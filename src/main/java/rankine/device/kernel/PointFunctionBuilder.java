package rankine.device.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.device.kernel.PointField.Space;

/**
 * Collects a {@link PointFunction}. To ask for a field declares it; an unused one costs nothing.
 */
public final class PointFunctionBuilder {
  private final int dimension;
  private final List<PointTerm> asked = new ArrayList<>();
  private final Map<PointTerm, Expr> results = new LinkedHashMap<>();

  public PointFunctionBuilder(int dimension) {
    this.dimension = dimension;
  }

  public int dimension() {
    return dimension;
  }

  /** A scalar field's value at the point. */
  public Expr value(PointField field) {
    return value(field, 0);
  }

  public Expr value(PointField field, int component) {
    return read(PointTerm.value(field, component));
  }

  /** The value of each component. */
  public Expr[] values(PointField field) {
    Expr[] values = new Expr[field.components(dimension)];
    Arrays.setAll(values, component -> value(field, component));
    return values;
  }

  /** The derivative of a continuous field along a reference axis. */
  public Expr gradient(PointField field, int component, int axis) {
    return read(new PointTerm(field, component, axis));
  }

  public Expr read(PointTerm term) {
    check(term);
    if (!asked.contains(term)) {
      asked.add(term);
    }
    return Expr.input(asked.indexOf(term));
  }

  /** Adds to an output. That of {@link PointField#FORCE} is tested against the basis's values. */
  public void add(PointField field, int component, Expr value) {
    add(PointTerm.value(field, component), value);
  }

  /** Adds to an output, or with an axis to what is tested against that derivative of the basis. */
  public void add(PointTerm term, Expr value) {
    check(term);
    PointField field = term.field();
    if (field.space() != Space.POINT
        && field.space() != Space.ZONE
        && !List.of(PointField.RATE, PointField.FORCE, PointField.SOURCE).contains(field)) {
      throw new IllegalArgumentException(
          "'" + field.name() + "' is no output: write RATE, FORCE, SOURCE, or per point or zone");
    }
    results.merge(term, value, Expr::plus);
  }

  private void check(PointTerm term) {
    int axes = term.field().space() == Space.CONTINUOUS ? dimension : 0;
    if (term.component() < 0
        || term.component() >= term.field().components(dimension)
        || term.axis() < PointTerm.VALUE
        || term.axis() >= axes) {
      throw new IllegalArgumentException("the field has no such term: " + term);
    }
  }

  /** At least one continuous field must have been asked for, as the zone's shape is one. */
  public PointFunction build() {
    List<PointTerm> outputs = outputOrder();
    Program program =
        Program.of(outputs.stream().map(term -> results.getOrDefault(term, Expr.ZERO)).toList());
    List<PointTerm> inputs =
        inputOrder(
            IntStream.range(0, asked.size())
                .filter(input -> program.reads(input, 1))
                .mapToObj(asked::get)
                .toList());
    PointFunction function =
        new PointFunction(
            dimension,
            inputs,
            outputs,
            Program.of(program.apply(input -> Expr.input(inputs.indexOf(asked.get(input))))));
    List<PointField> arrays = function.arrays();
    if (arrays.stream().map(PointField::name).distinct().count() < arrays.size()) {
      throw new IllegalArgumentException(
          "two fields share a name, or one is both read and written: " + arrays);
    }
    return function;
  }

  private List<PointTerm> inputOrder(List<PointTerm> used) {
    List<PointField> continuous = PointFunction.fields(used, Space.CONTINUOUS);
    if (continuous.isEmpty()) {
      continuous = PointFunction.fields(asked, Space.CONTINUOUS).stream().limit(1).toList();
    }
    if (continuous.isEmpty()) {
      throw new IllegalArgumentException("a point function must read a continuous field");
    }
    List<PointTerm> order = new ArrayList<>();
    for (PointField field : continuous) {
      for (int k = 0; k < dimension * dimension; k++) {
        order.add(new PointTerm(field, k / dimension, k % dimension));
      }
    }
    if (used.stream().anyMatch(t -> t.isValue() && t.field().space() == Space.CONTINUOUS)) {
      appendValues(continuous, order);
    }
    for (Space space : List.of(Space.DISCONTINUOUS, Space.POINT, Space.ZONE, Space.RUN)) {
      appendValues(PointFunction.fields(used, space), order);
    }
    order.add(PointTerm.value(PointField.WEIGHT, 0));
    return order;
  }

  private List<PointTerm> outputOrder() {
    List<PointTerm> given = List.copyOf(results.keySet());
    boolean withValues = given.stream().anyMatch(t -> t.isValue() && isForce(t));
    List<PointTerm> order = new ArrayList<>(List.of(PointTerm.value(PointField.RATE, 0)));
    for (int component = 0; component < dimension; component++) {
      for (int axis = 0; axis < dimension; axis++) {
        order.add(new PointTerm(PointField.FORCE, component, axis));
      }
      if (withValues) {
        order.add(PointTerm.value(PointField.FORCE, component));
      }
    }
    for (Space space : List.of(Space.DISCONTINUOUS, Space.POINT, Space.ZONE)) {
      appendValues(PointFunction.fields(given, space), order);
    }
    return order;
  }

  private static boolean isForce(PointTerm term) {
    return term.field().equals(PointField.FORCE);
  }

  private void appendValues(List<PointField> fields, List<PointTerm> order) {
    for (PointField field : fields) {
      for (int component = 0; component < field.components(dimension); component++) {
        order.add(PointTerm.value(field, component));
      }
    }
  }
}
