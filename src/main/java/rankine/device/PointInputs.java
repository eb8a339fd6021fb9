package rankine.device;

import java.util.ArrayList;
import java.util.List;
import rankine.device.expr.Program;

/**
 * A fixed numbering of the {@link StateFields}, for a {@link ZoneProgram}. Gradients are taken in
 * reference coordinates. {@link PointFunction} names its fields instead, and may have any.
 *
 * @param parameters how many numbers each zone carries
 */
public record PointInputs(int dimension, int parameters) {
  public static final int POSITION = 0;
  public static final int VELOCITY = 1;
  public static final int INITIAL_POSITION = 2;

  /** How many vector fields there are. */
  public static final int FIELDS = 3;

  public int gradient(int field, int component, int axis) {
    return (field * dimension + component) * dimension + axis;
  }

  public int position(int component) {
    return FIELDS * dimension * dimension + component;
  }

  public int energy() {
    return position(dimension);
  }

  /** The point's mass. */
  public int mass() {
    return energy() + 1;
  }

  /** The point's quadrature weight. */
  public int weight() {
    return energy() + 2;
  }

  public int parameter(int number) {
    return energy() + 3 + number;
  }

  public int count() {
    return parameter(parameters);
  }

  /** What each number stands for. */
  List<PointTerm> terms() {
    List<PointTerm> terms = new ArrayList<>();
    for (PointField field :
        List.of(StateFields.POSITION, StateFields.VELOCITY, StateFields.INITIAL_POSITION)) {
      for (int k = 0; k < dimension * dimension; k++) {
        terms.add(new PointTerm(field, k / dimension, k % dimension));
      }
    }
    for (int c = 0; c < dimension; c++) {
      terms.add(PointTerm.value(StateFields.POSITION, c));
    }
    for (PointField field : List.of(StateFields.ENERGY, StateFields.MASS, PointField.WEIGHT)) {
      terms.add(PointTerm.value(field, 0));
    }
    for (int number = 0; number < parameters; number++) {
      terms.add(PointTerm.value(StateFields.parameters(parameters), number));
    }
    return terms;
  }

  /**
   * A function's program in this numbering.
   *
   * @throws IllegalArgumentException if it has inputs or outputs that a {@link ZoneProgram} lacks
   */
  public Program program(PointFunction function) {
    if (function.outputs().size() != 1 + dimension * dimension + (function.hasSource() ? 1 : 0)) {
      throw new IllegalArgumentException(
          "only a FieldProgram has such outputs: " + function.outputs());
    }
    return function.renumbered(terms());
  }
}
