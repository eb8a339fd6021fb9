package rankine.physics;

/** What a mesh stands for: itself, or the solid that it sweeps about an axis or a centre. */
public enum Symmetry {
  PLANAR,
  /** A 2D mesh that turns about the x axis, so that y is the radius. */
  AXISYMMETRIC,
  /** A 1D mesh whose x is the distance from an axis. */
  CYLINDRICAL,
  /** A 1D mesh whose x is the distance from a centre. */
  SPHERICAL
}
