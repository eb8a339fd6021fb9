package rankine.device;

import java.util.List;
import rankine.device.expr.Program;

/**
 * All that a device needs to generate zone kernels, and nothing about the mesh.
 *
 * @param pointFunction yields a rate whose maximum is wanted; then the flux D, row by row; then,
 *     optionally, a source for the discontinuous field
 * @param kroneckers the operators for {@link ZoneKernels#kronecker}
 */
public record ZoneProgram(
    ZoneShape shape, PointInputs inputs, Program pointFunction, List<Kronecker> kroneckers) {
  /**
   * The zone operator S (K ⊗ K ⊗ K) S, with a diagonal S.
   *
   * @param scalePerNode whether S has a number for each node, or one for the whole zone
   */
  public record Kronecker(LineMatrix factor, boolean scalePerNode) {}

  /** The numbers that the update stores at each point for the force: all outputs but the rate. */
  public int storedPerPoint() {
    return pointFunction.outputs().size() - 1;
  }

  public boolean hasSource() {
    return storedPerPoint() > shape.dimension() * shape.dimension();
  }

  public boolean readsPosition() {
    return pointFunction.reads(inputs.position(0), shape.dimension());
  }

  /** How many leading vector fields must be differentiated for the point function. */
  public int fieldsRead() {
    int size = shape.dimension() * shape.dimension();
    int fields = PointInputs.FIELDS;
    while (fields > 1 && !pointFunction.reads(inputs.gradient(fields - 1, 0, 0), size)) {
      fields--;
    }
    return fields;
  }
}
