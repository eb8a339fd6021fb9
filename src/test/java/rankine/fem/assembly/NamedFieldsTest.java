package rankine.fem.assembly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.SingleProcess;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.PointFunctionBuilder;
import rankine.device.kernel.PointTerm;
import rankine.fem.basis.Orders;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.ZoneBlock;
import rankine.linalg.Machines;
import rankine.linalg.Vector;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;

/** Fields that no back end has heard of, in every space, against plain arithmetic. */
class NamedFieldsTest {
  private static final List<PointField> INPUTS =
      List.of(
          PointField.continuous("wind"),
          PointField.continuous("drift"),
          PointField.discontinuous("fraction"),
          PointField.discontinuous("soot"),
          PointField.perPoint("gas", 3),
          PointField.perPoint("offset", 1),
          PointField.perZone("limiter", 1),
          PointField.perZone("shape", 2),
          PointField.perRun("time", 1),
          PointField.perRun("drive", 2),
          PointField.WEIGHT);

  private static final PointField AT_POINTS = PointField.perPoint("noted", 2);
  private static final PointField IN_ZONES = PointField.perZone("largest", 2);

  /** Each output is the square of its own random blend of all the inputs. */
  private static PointFunction blends(int dimension) {
    SplittableRandom random = new SplittableRandom(3);
    PointFunctionBuilder point = new PointFunctionBuilder(dimension);
    for (PointField field :
        List.of(PointField.RATE, PointField.FORCE, PointField.SOURCE, AT_POINTS, IN_ZONES)) {
      for (PointTerm output : terms(field, dimension)) {
        Expr sum = Expr.ZERO;
        for (PointField input : INPUTS) {
          for (PointTerm term : terms(input, dimension)) {
            sum = point.read(term).fma(random.nextDouble(-1, 1), sum);
          }
        }
        point.add(output, sum.squared());
      }
    }
    return point.build();
  }

  private static List<PointTerm> terms(PointField field, int dimension) {
    int each = 1 + (field.space() == PointField.Space.CONTINUOUS ? dimension : 0);
    PointTerm[] terms = new PointTerm[field.components(dimension) * each];
    Arrays.setAll(terms, k -> new PointTerm(field, k / each, k % each - 1));
    return List.of(terms);
  }

  @Tag("gpu")
  @ParameterizedTest(name = "{0}, {1}D, -ok {2}, full assembly {3}")
  @CsvSource({
    "cpu, 2, 2, false",
    "cpu2, 3, 2, false",
    "cpu4, 1, 3, false",
    "cpu, 2, 2, true",
    "cpu, 3, 1, true",
    "cuda, 1, 3, false",
    "cuda, 2, 2, false",
    "cuda, 2, 4, false",
    "cuda, 3, 1, false",
    "cuda, 3, 2, false",
    "cuda, 2, 2, true"
  })
  void everySpaceIsReadAndWritten(String device, int dimension, int degree, boolean full) {
    MeshPlan plan =
        new MeshPlan(
            new BoxMesh(
                Arrays.copyOf(new long[] {7, 3, 1}, dimension),
                Arrays.copyOf(new double[] {1, 1, 1}, dimension)),
            0,
            0,
            new Partitioning.Graph());
    Orders orders = new Orders(degree, 1, -1);
    FieldProgram program =
        new FieldProgram(
            orders.shape(dimension, orders.linePoints()), blends(dimension), List.of());
    Machines.on(
        device,
        2,
        new SingleProcess(),
        machine -> {
          check(new FieldBench(machine, plan, orders, program, full), program.function());
          return device;
        });
  }

  /** Gives each input random data, and returns its terms at the points. */
  private static Map<PointTerm, double[][]> supply(FieldBench bench, FieldValues values) {
    Map<PointTerm, double[][]> tables = new HashMap<>();
    int points = bench.shape.points();
    for (PointField field : INPUTS) {
      double[][] nodal = bench.randomField();
      double[][] own = bench.randomTable(Math.max(field.inZone(bench.shape), field.count()), -1, 1);
      switch (field.space()) {
        case CONTINUOUS -> values.put(field, bench.nodal(nodal).local());
        case DISCONTINUOUS -> values.put(field, bench.local(own).local());
        case POINT, ZONE -> values.put(field, bench.array(own));
        case RUN -> values.put(field, Arrays.stream(own).mapToDouble(row -> row[0]).toArray());
        case RULE -> {}
      }
      for (PointTerm term : terms(field, bench.shape.dimension())) {
        int c = term.component();
        tables.put(
            term,
            switch (field.space()) {
              case CONTINUOUS -> bench.block.apply(map(bench, term), bench.block.gather(nodal)[c]);
              case DISCONTINUOUS -> bench.block.apply(bench.spaces.rule().localValues(), own);
              case POINT -> Arrays.copyOfRange(own, c * points, (c + 1) * points);
              case ZONE -> Collections.nCopies(points, own[c]).toArray(double[][]::new);
              case RUN ->
                  Collections.nCopies(points, inAllZones(bench, own[c][0]))
                      .toArray(double[][]::new);
              case RULE ->
                  Arrays.stream(bench.spaces.rule().weights())
                      .mapToObj(w -> inAllZones(bench, w))
                      .toArray(double[][]::new);
            });
      }
    }
    return tables;
  }

  private static double[] inAllZones(FieldBench bench, double value) {
    return DoubleStream.generate(() -> value).limit(bench.block.count()).toArray();
  }

  private static ZoneMap map(FieldBench bench, PointTerm term) {
    Rule rule = bench.spaces.rule();
    return term.isValue() ? rule.values() : rule.gradients().get(term.axis());
  }

  private static void check(FieldBench bench, PointFunction function) {
    int zones = bench.block.count();
    FieldValues values = new FieldValues();
    Map<PointTerm, double[][]> inputs = supply(bench, values);
    double[][][] outputs =
        bench.evaluate(
            function.program(),
            function.inputs().stream().map(inputs::get).toArray(double[][][]::new));
    // What the outputs held before must not show.
    values.put(AT_POINTS, bench.array(bench.randomTable(AT_POINTS.inZone(bench.shape), 1e6, 2e6)));
    values.put(IN_ZONES, bench.array(bench.randomTable(IN_ZONES.count(), 1e6, 2e6)));

    double rate = Arrays.stream(outputs[0]).flatMapToDouble(Arrays::stream).max().orElseThrow();
    assertEquals(1, bench.assembly.update(values) / rate, 1e-12);
    int points = bench.shape.points();
    double[][] noted = read(bench, values.array(AT_POINTS), 2 * points);
    double[][] largest = new double[2][zones];
    for (int c = 0; c < 2; c++) {
      Workbench.assertClose(
          outputs[function.firstOutput(AT_POINTS) + c],
          Arrays.copyOfRange(noted, c * points, (c + 1) * points),
          1e-12);
      bench.block.fold(
          outputs[function.firstOutput(IN_ZONES) + c], ZoneBlock.Fold.GREATEST, largest[c]);
    }
    Workbench.assertClose(largest, read(bench, values.array(IN_ZONES), 2), 1e-12);

    double[][] velocity = bench.randomField();
    double[][][] forces = new double[function.dimension()][bench.shape.nodes()][zones];
    double[][] power = outputs[function.firstOutput(PointField.SOURCE)];
    for (PointTerm term : terms(PointField.FORCE, function.dimension())) {
      double[][] stored = outputs[function.outputs().indexOf(term)];
      FieldBench.add(
          forces[term.component()], -1, bench.block.apply(map(bench, term).transposed(), stored));
      FieldBench.add(
          power,
          1,
          bench.block.product(
              stored,
              bench.block.apply(map(bench, term), bench.block.gather(velocity)[term.component()])));
    }
    Vector force = bench.spaces.continuousLayout(bench.machine).vector();
    Vector work = bench.spaces.localLayout(bench.machine).vector();
    bench.assembly.force(force, bench.nodal(velocity), work);
    double[][] found = force.read();
    bench.spaces.constrain(found);
    Workbench.assertClose(bench.assembled(forces), found, 1e-12);
    Workbench.assertClose(
        bench.block.apply(bench.spaces.rule().localValues().transposed(), power),
        read(bench, work.local().data(), bench.shape.l2Dofs()),
        1e-12);
  }

  private static double[][] read(FieldBench bench, DoubleArray array, int items) {
    double[] batched = new double[(int) array.length()];
    array.read(0, batched, batched.length);
    return Arrays.stream(bench.block.read(batched, items))
        .map(row -> Arrays.copyOf(row, bench.block.count()))
        .toArray(double[][]::new);
  }

  @Test
  void aFieldThatIsAskedForAndNotUsedIsNoInput() {
    PointFunctionBuilder point = new PointFunctionBuilder(2);
    point.values(INPUTS.get(1));
    point.value(INPUTS.get(2));
    point.add(PointField.RATE, 0, point.gradient(INPUTS.getFirst(), 1, 0));
    assertEquals(List.of(INPUTS.getFirst()), point.build().arrays());
  }

  @Test
  void mistakesAreRefusedByName() {
    String missing =
        assertThrows(IllegalArgumentException.class, () -> new FieldValues().array(AT_POINTS))
            .getMessage();
    assertTrue(missing.contains("'noted'"), missing);
    PointFunctionBuilder point = new PointFunctionBuilder(2);
    assertThrows(IllegalArgumentException.class, () -> point.gradient(AT_POINTS, 0, 0));
    assertThrows(IllegalArgumentException.class, () -> point.add(INPUTS.getFirst(), 0, Expr.ONE));
  }
}
