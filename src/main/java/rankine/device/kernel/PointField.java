package rankine.device.kernel;

import rankine.device.Batching;

/**
 * Something that a {@link PointFunction} reads or writes, known by its name.
 *
 * @param count the numbers at each point, in each zone or in the run; 1 in the other spaces
 */
public record PointField(String name, Space space, int count) {
  /** The point's quadrature weight, which the kernels supply themselves. */
  public static final PointField WEIGHT = new PointField("weight", Space.RULE, 1);

  /** The output whose largest value limits the time step. It is never negative. */
  public static final PointField RATE = perRun("rate", 1);

  /** The output that is tested against the continuous basis: its gradients, its values, or both. */
  public static final PointField FORCE = continuous("force");

  /** The output that is tested against the discontinuous basis, and added to the force's work. */
  public static final PointField SOURCE = discontinuous("source");

  /** Where a field's numbers live. Arrays of zone data are batched; see {@link Batching}. */
  public enum Space {
    /** A vector at the kinematic nodes, with a value and a reference gradient at each point. */
    CONTINUOUS,
    /** A scalar in the energy's space, with a value at each point. */
    DISCONTINUOUS,
    /** For each zone, by component and then by point. */
    POINT,
    /** For each zone, by component. As an output: the largest at its points, and at least 0. */
    ZONE,
    /** The same at all points; held on the host, and free to change between updates. */
    RUN,
    /** The quadrature rule's own. */
    RULE
  }

  /** Refuses a count that the space cannot have. */
  public PointField {
    boolean counted = space == Space.POINT || space == Space.ZONE || space == Space.RUN;
    if (count < 1 || (count > 1 && !counted)) {
      throw new IllegalArgumentException("the field '" + name + "' cannot hold " + count);
    }
  }

  public static PointField continuous(String name) {
    return new PointField(name, Space.CONTINUOUS, 1);
  }

  public static PointField discontinuous(String name) {
    return new PointField(name, Space.DISCONTINUOUS, 1);
  }

  public static PointField perPoint(String name, int count) {
    return new PointField(name, Space.POINT, count);
  }

  public static PointField perZone(String name, int count) {
    return new PointField(name, Space.ZONE, count);
  }

  public static PointField perRun(String name, int count) {
    return new PointField(name, Space.RUN, count);
  }

  public int components(int dimension) {
    return space == Space.CONTINUOUS ? dimension : count;
  }

  /** The numbers that a batched array holds for each zone; 0 for a field that has no such array. */
  public int inZone(ZoneShape shape) {
    return switch (space) {
      case DISCONTINUOUS -> shape.l2Dofs();
      case POINT -> count * shape.points();
      case ZONE -> count;
      case CONTINUOUS, RUN, RULE -> 0;
    };
  }
}
