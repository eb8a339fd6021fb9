package rankine.physics;

import rankine.device.expr.Expr;

/**
 * An initial state and the physics that acts on it, under Laghos's conventions: boundary attributes
 * 1, 2 and 3 are walls across x, y and z, and times are of order one. A point x has as many entries
 * as dimensions. Several threads may call the methods at once.
 */
public interface Problem {
  /** For messages and the headings of pictures. */
  String name();

  /** All equations of state that any zone has. The kernels are compiled for them. */
  default ZoneLaws laws() {
    return ZoneLaws.IDEAL_GAS;
  }

  /** The artificial viscosity. */
  default Viscosity viscosity() {
    return Viscosity.STANDARD;
  }

  /** A constant acceleration. */
  default double gravity(int component) {
    return 0;
  }

  /** The energy added per volume and time at the current position. */
  default Expr energySource(Expr[] x) {
    return Expr.ZERO;
  }

  /** The ratio of specific heats. A zone takes its centre's. */
  double gamma(double[] x);

  /**
   * The material, which a zone takes from its centre. To use a law with other constants than γ,
   * override this, and list the law in {@link #laws}.
   */
  default Material material(double[] x) {
    return new Material(laws().laws().getFirst(), gamma(x));
  }

  /** The density at t = 0. */
  double density(double[] x);

  /** The pressure at t = 0. */
  double pressure(double[] x);

  /** The velocity at t = 0. The walls' components are set to zero afterwards. */
  default double velocity(double[] x, int component) {
    return 0;
  }

  /** The specific internal energy at t = 0, which gives the material that pressure. */
  default double specificEnergy(double[] x) {
    return laws().equals(ZoneLaws.IDEAL_GAS)
        ? pressure(x) / ((gamma(x) - 1) * density(x))
        : material(x).energy(density(x), pressure(x));
  }

  /** Whether the problem makes sense on a mesh of that dimension. */
  default boolean existsIn(int dimension) {
    return dimension > 1;
  }

  /** The energy released at the origin, of which the mesh's orthant gets its share; or 0. */
  default double blastEnergy() {
    return 0;
  }

  /** Whether the initial velocity field solves the problem at all times. */
  default boolean isSteady() {
    return false;
  }
}
