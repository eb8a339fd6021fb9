package rankine.device.kernel;

import java.util.List;

/**
 * All that a device needs to generate zone kernels, and nothing about the mesh.
 *
 * @param kroneckers the operators for {@link ZoneKernels#kronecker}
 */
public record FieldProgram(ZoneShape shape, PointFunction function, List<Kronecker> kroneckers) {
  /**
   * The zone operator S (K ⊗ K ⊗ K) S, with a diagonal S.
   *
   * @param scalePerNode whether S has a number for each node, or one for the whole zone
   */
  public record Kronecker(LineMatrix factor, boolean scalePerNode) {}

  /** The numbers that the update stores at each point for the force. */
  public int storedPerPoint() {
    return function.stored();
  }
}
