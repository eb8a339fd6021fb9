package rankine.device;

import java.util.List;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;

/**
 * A {@link FieldProgram} whose inputs have the fixed numbers of {@link PointInputs}.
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

  /** The same with numbered inputs; refuses a program with any field that has no number. */
  public static ZoneProgram of(FieldProgram program) {
    PointFunction function = program.function();
    List<PointField> perZone = function.read(PointField.Space.ZONE);
    PointInputs inputs =
        new PointInputs(function.dimension(), perZone.isEmpty() ? 0 : perZone.getFirst().count());
    return new ZoneProgram(program.shape(), inputs, inputs.program(function), program.kroneckers());
  }

  /** The same with named fields. */
  public FieldProgram named() {
    int dimension = shape.dimension();
    PointFunctionBuilder point = new PointFunctionBuilder(dimension);
    List<PointTerm> terms = inputs.terms();
    terms.forEach(point::read);
    List<Expr> results = pointFunction.apply(input -> point.read(terms.get(input)));
    point.add(PointField.RATE, 0, results.getFirst());
    for (int k = 0; k < dimension * dimension; k++) {
      point.add(new PointTerm(PointField.FORCE, k / dimension, k % dimension), results.get(1 + k));
    }
    if (hasSource()) {
      point.add(PointField.SOURCE, 0, results.get(1 + dimension * dimension));
    }
    return new FieldProgram(shape, point.build(), kroneckers);
  }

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
