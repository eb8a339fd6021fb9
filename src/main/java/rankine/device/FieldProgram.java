package rankine.device;

import java.util.List;

/**
 * All that a device needs to generate zone kernels, and nothing about the mesh.
 *
 * @param kroneckers the operators for {@link ZoneKernels#kronecker}
 */
public record FieldProgram(
    ZoneShape shape, PointFunction function, List<ZoneProgram.Kronecker> kroneckers) {
  /** The numbers that the update stores at each point for the force. */
  public int storedPerPoint() {
    return function.stored();
  }
}
