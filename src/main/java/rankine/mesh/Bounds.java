package rankine.mesh;

/** A box with sides along the axes. */
public record Bounds(double[] low, double[] high) {
  public double width(int axis) {
    return high[axis] - low[axis];
  }
}
