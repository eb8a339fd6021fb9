package rankine.device;

/**
 * The numbering of what a point function may read. Gradients are taken in reference coordinates.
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
}
