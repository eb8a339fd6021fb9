package rankine.physics;

import rankine.device.expr.Expr;

/** What a mesh stands for: itself, or the solid that it sweeps about an axis or a centre. */
public enum Symmetry {
  PLANAR,
  /** A 2D mesh that turns about the x axis, so that y is the radius. */
  AXISYMMETRIC,
  /** A 1D mesh whose x is the distance from an axis. */
  CYLINDRICAL,
  /** A 1D mesh whose x is the distance from a centre. */
  SPHERICAL;

  /** The coordinate that is the radius r. */
  public int radialAxis() {
    return this == AXISYMMETRIC ? 1 : 0;
  }

  /** Whether a mesh of that dimension can have it. */
  public boolean fits(int dimension) {
    return this == PLANAR || dimension == radialAxis() + 1;
  }

  /** W, by which a volume or an area of the mesh at that point becomes one of the solid. */
  public double weight(double[] x) {
    return weight(x[radialAxis()]);
  }

  /** W at that radius. */
  public double weight(double r) {
    return this == PLANAR ? 1 : this == SPHERICAL ? 4 * Math.PI * r * r : 2 * Math.PI * r;
  }

  /** W as the kernels compute it. */
  public Expr weight(Expr radius) {
    return this == PLANAR ? Expr.ONE : weightPerRadius(radius).times(radius);
  }

  /** W / r, for any but {@link #PLANAR}. */
  Expr weightPerRadius(Expr radius) {
    return this == SPHERICAL ? radius.times(4 * Math.PI) : Expr.of(2 * Math.PI);
  }

  /** The directions in which the solid turns. */
  public int hoops() {
    return this == PLANAR ? 0 : this == SPHERICAL ? 2 : 1;
  }
}
