package rankine.device.kernel;

/**
 * One number of a field at a point.
 *
 * @param axis of the derivative, in reference coordinates; or {@link #VALUE}
 */
public record PointTerm(PointField field, int component, int axis) {
  public static final int VALUE = -1;

  public static PointTerm value(PointField field, int component) {
    return new PointTerm(field, component, VALUE);
  }

  public boolean isValue() {
    return axis == VALUE;
  }
}
