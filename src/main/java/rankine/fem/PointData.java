package rankine.fem;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.AssemblyKernels;
import rankine.device.Device;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.PointInputs;
import rankine.device.Strips;
import rankine.device.ZoneKernels;
import rankine.device.ZoneProgram;
import rankine.support.Ints;

/**
 * Interpolates a state to the points of any kind of zone, and keeps the point function's outputs.
 */
final class PointData {
  private final ZoneProgram program;
  private final Chunking chunking;
  private final AssemblyKernels kernels;
  private final ElementAlgebra algebra;
  private final int zones;
  private final int points;
  private final int stride;
  private final int fieldsRead;
  private final boolean readsPosition;
  private final ElementAlgebra.Table values;
  private final ElementAlgebra.Table localValues;
  private final List<ElementAlgebra.Table> gradients;
  private final AssemblyKernels.Gather toNodes;
  private final AssemblyKernels.Gather pointByPoint;
  private final AssemblyKernels.Gather zoneToPoints;

  /** For one chunk: a strip for each component at the nodes, and for each input at the points. */
  private final Strips atNodes;

  private final Strips inputs;

  /** By chunk, a strip for each output: the rate, the flux and the source. */
  private final DoubleArray outputs;

  PointData(
      Device device,
      Spaces spaces,
      Chunking chunking,
      AssemblyKernels kernels,
      ElementAlgebra algebra) {
    this.chunking = chunking;
    this.kernels = kernels;
    this.algebra = algebra;
    program = chunking.program();
    zones = spaces.zoneCount();
    points = spaces.shape().points();
    stride = chunking.stride();
    fieldsRead = program.fieldsRead();
    readsPosition = program.readsPosition();
    Rule rule = spaces.rule();
    values = algebra.upload(rule.values().expanded());
    localValues = algebra.upload(rule.localValues().expanded());
    gradients = rule.gradients().stream().map(map -> algebra.upload(map.expanded())).toList();
    int chunkPoints = chunking.zones() * points;
    toNodes = kernels.gather(spaces.restriction().nodeRows());
    pointByPoint = kernels.gather(IntStream.range(0, chunkPoints).toArray());
    zoneToPoints =
        kernels.gather(
            IntStream.range(0, chunkPoints)
                .map(point -> point / points * program.inputs().parameters())
                .toArray());
    long chunkNodes = (long) chunking.zones() * values.columns();
    atNodes =
        new Strips(device.doubles(chunkNodes * fieldsRead * spaces.dimension()), 0, chunkNodes);
    inputs = new Strips(device.doubles((long) stride * program.inputs().count()), 0, stride);
    double[] weights =
        IntStream.range(0, chunkPoints)
            .mapToDouble(point -> rule.weights()[point % points])
            .toArray();
    inputs.array().write(inputs.from(program.inputs().weight()).offset(), weights, chunkPoints);
    outputs = device.doubles(chunkStart(Ints.roundUp(zones, chunking.zones())));
  }

  private long chunkStart(int firstZone) {
    return (long) (firstZone / chunking.zones()) * stride * (1 + program.storedPerPoint());
  }

  /** The flux of the chunk that begins with that zone, row by row, and then its source. */
  Strips stored(int firstZone) {
    return new Strips(outputs, chunkStart(firstZone), stride).from(1);
  }

  double update(ZoneKernels.Fields fields) {
    chunking.forEach(
        zones,
        (first, count) -> {
          interpolate(fields, first, count);
          kernels.evaluate(count * points, inputs.array(), outputs, chunkStart(first));
        });
    return kernels.takeLargestRate();
  }

  private void interpolate(ZoneKernels.Fields fields, int first, int count) {
    PointInputs places = program.inputs();
    int dimension = places.dimension();
    int nodes = values.columns();
    DeviceVector[] vectors = {fields.position(), fields.velocity(), fields.initialPosition()};
    for (int field = 0; field < fieldsRead; field++) {
      toNodes.apply(
          first * nodes,
          count * nodes,
          dimension,
          new Strips(vectors[field].data(), 0, vectors[field].stride()),
          atNodes.from(field * dimension));
    }
    for (int axis = 0; axis < dimension; axis++) {
      algebra.apply(
          gradients.get(axis),
          count,
          fieldsRead * dimension,
          atNodes,
          0,
          new Strips(
              inputs.array(),
              (long) places.gradient(0, 0, axis) * stride,
              (long) dimension * stride));
    }
    if (readsPosition) {
      algebra.apply(values, count, dimension, atNodes, 0, inputs.from(places.position(0)));
    }
    algebra.apply(
        localValues,
        count,
        1,
        new Strips(fields.energy().data(), (long) first * localValues.columns(), 0),
        0,
        inputs.from(places.energy()));
    pointByPoint.apply(
        0,
        count * points,
        1,
        new Strips(fields.pointMasses(), (long) first * points, 0),
        inputs.from(places.mass()));
    zoneToPoints.apply(
        0,
        count * points,
        places.parameters(),
        new Strips(fields.zoneParameters(), (long) first * places.parameters(), 1),
        inputs.from(places.parameter(0)));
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

  /** Σ w |x|² over this rank's points. */
  double weightedSquare(DoubleArray weights, DeviceVector x) {
    double[] weight = new double[stride];
    double[] value = new double[stride];
    double[] byZone = new double[zones];
    int nodes = values.columns();
    chunking.forEach(
        zones,
        (first, count) -> {
          weights.read((long) first * points, weight, count * points);
          toNodes.apply(
              first * nodes,
              count * nodes,
              x.components(),
              new Strips(x.data(), 0, x.stride()),
              atNodes);
          algebra.apply(values, count, x.components(), atNodes, 0, inputs);
          for (int c = 0; c < x.components(); c++) {
            inputs.array().read(inputs.from(c).offset(), value, count * points);
            for (int point = 0; point < count * points; point++) {
              byZone[first + point / points] += weight[point] * value[point] * value[point];
            }
          }
        });
    return Arrays.stream(byZone).sum();
  }
}
