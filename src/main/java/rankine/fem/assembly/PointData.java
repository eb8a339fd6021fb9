package rankine.fem.assembly;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import rankine.device.Device;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointField.Space;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.Strips;
import rankine.fem.basis.Rule;
import rankine.fem.space.Spaces;
import rankine.support.Ints;

/**
 * Interpolates a state to the points of any kind of zone, and keeps the point function's outputs.
 */
final class PointData {
  private final PointFunction function;
  private final ChunkPlan chunking;
  private final AssemblyKernels kernels;
  private final ElementAlgebra algebra;
  private final int zones;
  private final int points;
  private final int stride;

  /** The continuous fields whose values are read. */
  private final List<PointField> byValue;

  private final ElementAlgebra.Table values;
  private final ElementAlgebra.Table localValues;
  private final List<ElementAlgebra.Table> gradients;
  private final AssemblyKernels.Gather toNodes;

  /**
   * For each field per point, zone or run: its way to a chunk's strips, or from them if it is
   * written.
   */
  private final Map<PointField, AssemblyKernels.Gather> ways = new HashMap<>();

  private final DoubleArray runValues;

  /** For one chunk: a strip for each component at the nodes, and for each input at the points. */
  private final Strips atNodes;

  private final Strips inputs;

  /** By chunk, a strip for each output. */
  private final DoubleArray outputs;

  PointData(
      Device device,
      Spaces spaces,
      ChunkPlan chunking,
      AssemblyKernels kernels,
      ElementAlgebra algebra) {
    this.chunking = chunking;
    this.kernels = kernels;
    this.algebra = algebra;
    function = chunking.program().function();
    zones = spaces.zoneCount();
    points = spaces.shape().points();
    stride = chunking.stride();
    byValue = function.read(Space.CONTINUOUS).stream().filter(function::readsValueOf).toList();
    Rule rule = spaces.rule();
    values = algebra.upload(rule.values().expanded());
    localValues = algebra.upload(rule.localValues().expanded());
    gradients = rule.gradients().stream().map(map -> algebra.upload(map.expanded())).toList();
    int chunkPoints = chunking.zones() * points;
    toNodes = kernels.gather(spaces.restriction().nodeRows());
    planWays(chunkPoints);
    runValues = device.doubles(function.runValues());
    long chunkNodes = (long) chunking.zones() * values.columns();
    atNodes =
        new Strips(device.doubles(chunkNodes * function.continuousComponents()), 0, chunkNodes);
    inputs = new Strips(device.doubles((long) stride * function.inputs().size()), 0, stride);
    double[] weights =
        IntStream.range(0, chunkPoints)
            .mapToDouble(point -> rule.weights()[point % points])
            .toArray();
    inputs.array().write(inputs.from(function.weightInput()).offset(), weights, chunkPoints);
    outputs = device.doubles(chunkStart(Ints.roundUp(zones, chunking.zones())));
  }

  private long chunkStart(int firstZone) {
    return (long) (firstZone / chunking.zones()) * stride * function.outputs().size();
  }

  /** The flux of the chunk that begins with that zone, row by row, and then its source. */
  Strips stored(int firstZone) {
    return new Strips(outputs, chunkStart(firstZone), stride).from(1);
  }

  private void planWays(int chunkPoints) {
    for (PointField field : function.read(Space.POINT)) {
      plan(field, chunkPoints, at -> at / points * points * field.count() + at % points);
    }
    for (PointField field : function.read(Space.ZONE)) {
      plan(field, chunkPoints, at -> at / points * field.count());
    }
    for (PointField field : function.read(Space.RUN)) {
      plan(field, chunkPoints, _ -> 0);
    }
    for (PointField field : function.written(Space.POINT)) {
      int count = field.count();
      plan(
          field,
          chunkPoints * count,
          at -> at / points % count * stride + at / points / count * points + at % points);
    }
  }

  private void plan(PointField field, int count, IntUnaryOperator place) {
    ways.put(field, kernels.gather(IntStream.range(0, count).map(place).toArray()));
  }

  private AssemblyKernels.Gather way(PointField field) {
    return Objects.requireNonNull(ways.get(field));
  }

  double update(FieldValues fields) {
    if (function.runValues() > 0) {
      runValues.write(0, fields.runValues(function), function.runValues());
      for (PointField field : function.read(Space.RUN)) {
        int input = function.firstInput(field);
        way(field)
            .apply(
                0,
                chunking.zones() * points,
                field.count(),
                new Strips(runValues, input - function.firstRunInput(), 1),
                inputs.from(input));
      }
    }
    chunking.forEach(
        zones,
        (first, count) -> {
          interpolate(fields, first, count);
          spread(fields, first, count);
          kernels.evaluate(count * points, inputs.array(), outputs, chunkStart(first));
          handOut(fields, first, count);
        });
    return kernels.takeLargestRate();
  }

  /** The inputs from the continuous and discontinuous fields. */
  private void interpolate(FieldValues fields, int first, int count) {
    int dimension = function.dimension();
    int nodes = values.columns();
    List<PointField> continuous = function.read(Space.CONTINUOUS);
    for (int k = 0; k < continuous.size(); k++) {
      DeviceVector vector = fields.vector(continuous.get(k));
      toNodes.apply(
          first * nodes,
          count * nodes,
          dimension,
          new Strips(vector.data(), 0, vector.stride()),
          atNodes.from(k * dimension));
    }
    for (int axis = 0; axis < dimension; axis++) {
      algebra.apply(
          gradients.get(axis),
          count,
          function.continuousComponents(),
          atNodes,
          0,
          new Strips(inputs.array(), (long) axis * stride, (long) dimension * stride));
    }
    for (PointField field : byValue) {
      algebra.apply(
          values,
          count,
          dimension,
          atNodes.from(continuous.indexOf(field) * dimension),
          0,
          inputs.from(function.firstInput(field)));
    }
    for (PointField field : function.read(Space.DISCONTINUOUS)) {
      algebra.apply(
          localValues,
          count,
          1,
          new Strips(fields.array(field), (long) first * localValues.columns(), 0),
          0,
          inputs.from(function.firstInput(field)));
    }
  }

  /** The inputs from the fields per point and per zone. */
  private void spread(FieldValues fields, int first, int count) {
    for (Space space : List.of(Space.POINT, Space.ZONE)) {
      int perComponent = space == Space.POINT ? points : 1;
      for (PointField field : function.read(space)) {
        way(field)
            .apply(
                0,
                count * points,
                field.count(),
                new Strips(
                    fields.array(field), (long) first * field.count() * perComponent, perComponent),
                inputs.from(function.firstInput(field)));
      }
    }
  }

  /** The outputs per point and per zone. */
  private void handOut(FieldValues fields, int first, int count) {
    for (PointField field : function.written(Space.POINT)) {
      way(field)
          .apply(
              0,
              count * points * field.count(),
              1,
              stored(first).from(function.firstOutput(field) - 1),
              new Strips(fields.array(field), (long) first * points * field.count(), 0));
    }
    for (PointField field : function.written(Space.ZONE)) {
      for (int c = 0; c < field.count(); c++) {
        kernels.largestOfRuns(
            count,
            points,
            stored(first).from(function.firstOutput(field) + c - 1),
            new Strips(fields.array(field), (long) first * field.count() + c, 0),
            field.count());
      }
    }
  }

  /** Each zone's largest rate in the last update. */
  double[] zoneRates() {
    double[] rates = new double[zones];
    double[] atPoints = new double[stride];
    chunking.forEach(
        zones,
        (first, count) -> {
          outputs.read(chunkStart(first), atPoints, count * points);
          for (int point = 0; point < count * points; point++) {
            rates[first + point / points] =
                Math.max(rates[first + point / points], atPoints[point]);
          }
        });
    return rates;
  }
}
