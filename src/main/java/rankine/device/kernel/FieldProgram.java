package rankine.device.kernel;

import java.util.List;

/**
 * All that a device needs to generate zone kernels, and nothing about the mesh.
 *
 * @param kroneckers the operators for {@link ZoneKernels#kronecker}
 * @param fusesForce whether the force and the work are only asked for together, at the velocity
 *     that the last update has read. A CPU then finds both in the update, and stores no flux
 */
public record FieldProgram(
    ZoneShape shape, PointFunction function, List<Kronecker> kroneckers, boolean fusesForce) {
  /**
   * The zone operator S (K ⊗ K ⊗ K) S, with a diagonal S.
   *
   * @param scalePerNode whether S has a number for each node, or one for the whole zone
   */
  public record Kronecker(LineMatrix factor, boolean scalePerNode) {}

  public FieldProgram(ZoneShape shape, PointFunction function, List<Kronecker> kroneckers) {
    this(shape, function, kroneckers, false);
  }

  /** One that fuses the force, if its update interpolates all that the work needs. */
  public FieldProgram fused() {
    boolean can =
        !shape.simplicial()
            && function.read(PointField.Space.CONTINUOUS).contains(StateFields.VELOCITY)
            && (function.readsValues() || function.forceTerms() == shape.dimension());
    return new FieldProgram(shape, function, kroneckers, can);
  }

  /**
   * The numbers that a CPU's update keeps of each zone: its force and its work, or else the flux.
   */
  public int keptPerZone() {
    return fusesForce
        ? shape.dimension() * shape.nodes() + shape.l2Dofs()
        : shape.points() * storedPerPoint();
  }

  /** The numbers that the update stores at each point for the force. */
  public int storedPerPoint() {
    return function.stored();
  }
}
