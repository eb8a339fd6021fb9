package rankine.device.kernel;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rankine.device.expr.Program;
import rankine.device.kernel.PointField.Space;

/**
 * What happens at a quadrature point, with the names of its inputs and outputs. A back end knows
 * the {@link Space}s, and no field. Build one with {@link PointFunctionBuilder}.
 *
 * <p>The inputs are numbered in this order: the gradients of the continuous fields, by field,
 * component and axis; their values, if any is read; then the other spaces in their order, by field
 * and component. The outputs are the rate, then the {@link #stored} numbers, then those per point
 * and per zone.
 */
public final class PointFunction {
  private final int dimension;
  private final List<PointTerm> inputs;
  private final List<PointTerm> outputs;
  private final Program program;
  private final Map<Space, List<PointField>> read = new EnumMap<>(Space.class);
  private final Map<Space, List<PointField>> written = new EnumMap<>(Space.class);
  private final int forceTerms;
  private final boolean hasSource;
  private final int runValues;

  PointFunction(int dimension, List<PointTerm> inputs, List<PointTerm> outputs, Program program) {
    this.dimension = dimension;
    this.inputs = List.copyOf(inputs);
    this.outputs = List.copyOf(outputs);
    this.program = program;
    for (Space space : Space.values()) {
      read.put(space, fields(inputs, space));
      written.put(space, fields(outputs, space));
    }
    forceTerms = dimension + (outputs.contains(PointTerm.value(PointField.FORCE, 0)) ? 1 : 0);
    runValues = read(Space.RUN).stream().mapToInt(PointField::count).sum();
    hasSource = outputs.contains(PointTerm.value(PointField.SOURCE, 0));
  }

  static List<PointField> fields(List<PointTerm> terms, Space space) {
    return terms.stream().map(PointTerm::field).filter(f -> f.space() == space).distinct().toList();
  }

  public int dimension() {
    return dimension;
  }

  public Program program() {
    return program;
  }

  /** What each of the program's inputs stands for. */
  public List<PointTerm> inputs() {
    return inputs;
  }

  /** What each of the program's outputs stands for. */
  public List<PointTerm> outputs() {
    return outputs;
  }

  /** The fields of a space that are read. */
  public List<PointField> read(Space space) {
    return read.getOrDefault(space, List.of());
  }

  /** The fields of a space that are written. */
  public List<PointField> written(Space space) {
    return written.getOrDefault(space, List.of());
  }

  /** The input with the value of a field's first component; or -1 if there is none. */
  public int firstInput(PointField field) {
    return inputs.indexOf(PointTerm.value(field, 0));
  }

  /** The output with the value of a field's first component; or -1 if there is none. */
  public int firstOutput(PointField field) {
    return outputs.indexOf(PointTerm.value(field, 0));
  }

  /** The components of all continuous fields that are read. */
  public int continuousComponents() {
    return read(Space.CONTINUOUS).size() * dimension;
  }

  /** Whether the inputs have the values of the continuous fields beside their gradients. */
  public boolean readsValues() {
    return firstInput(read(Space.CONTINUOUS).getFirst()) >= 0;
  }

  /** Whether the program uses the value of any component of a field. */
  public boolean readsValueOf(PointField field) {
    return firstInput(field) >= 0 && program.reads(firstInput(field), field.components(dimension));
  }

  /**
   * The fields that lie in a device's memory: those read, space by space, and then those written
   * per point and per zone.
   */
  public List<PointField> arrays() {
    return Stream.of(
            read(Space.CONTINUOUS),
            read(Space.DISCONTINUOUS),
            read(Space.POINT),
            read(Space.ZONE),
            written(Space.POINT),
            written(Space.ZONE))
        .flatMap(List::stream)
        .toList();
  }

  /** The numbers of all fields per run, which are the last inputs before the weight. */
  public int runValues() {
    return runValues;
  }

  /** The input with the first of the {@link #runValues}. */
  public int firstRunInput() {
    return weightInput() - runValues;
  }

  public int weightInput() {
    return inputs.size() - 1;
  }

  /** The force's outputs for each component: one for each axis, and then perhaps the value's. */
  public int forceTerms() {
    return forceTerms;
  }

  public boolean hasSource() {
    return hasSource;
  }

  /** The numbers that the update keeps at each point: the force's by component, then the source. */
  public int stored() {
    return dimension * forceTerms + (hasSource ? 1 : 0);
  }
}
