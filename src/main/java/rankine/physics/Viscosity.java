package rankine.physics;

/** The artificial viscosity. */
public enum Viscosity {
  NONE,

  /** Laghos's, which acts wherever any direction is compressed. */
  STANDARD,

  /** Laghos's, with a linear term that fades where the flow turns without compressing. */
  VORTICITY_LIMITED,

  /** Takes each zone's own width across the front, and spares smooth flow and vortices. */
  LIMITED
}
