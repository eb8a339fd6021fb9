package rankine.hydro.remap;

import rankine.device.kernel.ZoneShape;

/** Counts what a {@link Mixture} and its {@link Remap} allocate on the device. */
public final class RemapMemory {
  private RemapMemory() {}

  /** Without m_q, x0, the solver, and the ghosts, which grow only with a rank's surface. */
  public static double bytes(
      ZoneShape shape, int materials, double zones, double rows, boolean gpu) {
    int dimension = shape.dimension();
    int points = shape.points();
    int l2Dofs = shape.l2Dofs();
    int fractions = materials > 1 ? materials : 0;
    int mixture = (fractions + materials + 2) * l2Dofs + (materials > 1 ? 3 : 1) * points + 1;
    // V, V°, V', m° and U; S; four arrays of fields; V_i, a diagonal and a solve's unknowns.
    int work =
        (4 + dimension) * points
            + dimension * SweptVolumes.facePoints(shape)
            + 4 * (fractions + materials + 1) * (l2Dofs + 2)
            + 3 * l2Dofs
            + (dimension + 1) * shape.nodes()
            + 2 * dimension
            + 6;
    int indices =
        (gpu ? 2 : 1) * shape.nodes()
            + 2 * dimension * (l2Dofs / shape.localValues().columns() + 1)
            + 1;
    // u, v° and a right-hand side; and two of one component.
    int perRow = 3 * dimension + 2;
    return zones * ((double) Double.BYTES * (mixture + work) + Integer.BYTES * indices)
        + rows * (Double.BYTES * perRow + 3 * Integer.BYTES);
  }
}
