package rankine.device.kernel;

/** The fields that every run gives its point function. */
public final class StateFields {
  public static final PointField POSITION = PointField.continuous("position");
  public static final PointField VELOCITY = PointField.continuous("velocity");
  public static final PointField INITIAL_POSITION = PointField.continuous("initial position");
  public static final PointField ENERGY = PointField.discontinuous("energy");
  public static final PointField MASS = PointField.perPoint("mass", 1);

  /** The standard viscosity's first length, h0. */
  public static final PointField LENGTH = PointField.perRun("initial length", 1);

  /**
   * A time that is typical of the run, which frees the viscosity's switch from the unit of time.
   */
  public static final PointField TIME_SCALE = PointField.perRun("time scale", 1);

  /** The time of the state, and how far that lies beyond the last accepted one. */
  public static final PointField CLOCK = PointField.perRun("clock", 2);

  private StateFields() {}

  /** So many numbers for each zone. */
  public static PointField parameters(int count) {
    return PointField.perZone("parameters", count);
  }

  /**
   * What the limited viscosity knows of a zone, from the velocity's divergence d at its nodes, and
   * the mean m of d over the zones at each: max |d - m|, max |d|, the root mean square of m's
   * reference gradient g, and from {@link #direction} on the mean of g gᵀ with a trace of 1.
   */
  public static PointField smoothness(int dimension) {
    return PointField.perZone("smoothness", direction(dimension, 0));
  }

  /** The place of that matrix's entry in the {@link #smoothness}, for b ≤ a. */
  public static int direction(int a, int b) {
    return 3 + a * (a + 1) / 2 + b;
  }
}
