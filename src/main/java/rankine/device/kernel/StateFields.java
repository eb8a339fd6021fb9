package rankine.device.kernel;

/** The fields that every run gives its point function. */
public final class StateFields {
  public static final PointField POSITION = PointField.continuous("position");
  public static final PointField VELOCITY = PointField.continuous("velocity");
  public static final PointField INITIAL_POSITION = PointField.continuous("initial position");
  public static final PointField ENERGY = PointField.discontinuous("energy");
  public static final PointField MASS = PointField.perPoint("mass", 1);

  private StateFields() {}

  /** So many numbers for each zone. */
  public static PointField parameters(int count) {
    return PointField.perZone("parameters", count);
  }
}
