package rankine.fem.assembly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.PointTerm;
import rankine.device.kernel.StateFields;
import rankine.device.kernel.Tally;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Orders;
import rankine.fem.evaluate.ZoneBlock;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machines;
import rankine.linalg.Operator;
import rankine.linalg.Vector;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.physics.ZoneLaws;

/** Tuned against plain, at every width, on several threads, and on the GPU. */
class ZoneKernelsTest {
  private static final double LENGTH = 1.3;

  @Tag("gpu")
  @ParameterizedTest(name = "{0}, {1}D, -ok {2} -ot {3} -oq {4}, -rs {5}")
  @CsvSource({
    "cpu, 3, 2, 1, -1, 2",
    "cpu1, 3, 1, 0, -1, 2",
    "cpu2, 3, 3, 3, 6, 1",
    "cpu4, 2, 2, 1, -1, 4",
    "cpu8, 2, 8, 7, -1, 1",
    "cpu8, 3, 1, 1, -1, 3",
    "cpu2, 3, 8, 2, 17, 0",
    "cpu4, 1, 5, 0, -1, 3",
    "cpu1, 2, 16, 16, -1, 0",
    "cuda, 3, 2, 1, -1, 2",
    "cuda, 3, 1, 0, -1, 2",
    "cuda, 3, 3, 3, 6, 1",
    "cuda, 3, 3, 2, -1, 1",
    "cuda, 3, 5, 4, -1, 0",
    "cuda, 2, 2, 1, -1, 4",
    "cuda, 2, 8, 7, -1, 1",
    "cuda, 3, 1, 1, -1, 2",
    "cuda, 3, 8, 7, -1, 0",
    "cuda, 1, 5, 0, -1, 3",
    "cuda, 2, 4, 3, -1, 2",
    "cuda, 3, 13, 2, 27, 0"
  })
  void kernelsMatchPlainArithmetic(
      String device, int dimension, int kinematic, int thermo, int quadrature, int levels) {
    BaseMesh box =
        new BoxMesh(
            Arrays.copyOf(new long[] {3, 1, 1}, dimension),
            Arrays.copyOf(new double[] {1.5, 0.6, 0.4}, dimension));
    MeshPlan plan = new MeshPlan(box, levels, 0, new Partitioning.Graph());
    Machines.on(
        device,
        3,
        new SingleProcess(),
        machine -> {
          // Problem 0 has a source in 2D, and problem 7 the vorticity switch.
          Workbench bench =
              new Workbench(
                  machine,
                  plan,
                  new Orders(kinematic, thermo, quadrature),
                  dimension == 2 ? 0 : dimension == 3 ? 7 : 1);
          checkSweeps(bench);
          checkLocalKernels(bench);
          checkUpdateAndForce(bench);
          if (!machine.device().isAsynchronous()) {
            Orders orders = new Orders(kinematic, thermo, quadrature);
            assertTrue(bench.program.fused().fusesForce());
            checkUpdateAndForce(new Workbench(machine, plan, orders, bench.program.fused()));
          }
          return bench;
        });
  }

  private static void checkSweeps(Workbench bench) {
    ZoneBlock block = bench.block;
    LineMatrix basis = bench.shape.values();
    double[][] weights = bench.randomTable(bench.shape.points(), 0.5, 2);
    checkSweep(
        bench,
        bench.kernels.mass(bench.array(weights)),
        in -> bench.apply(basis.transposed(), block.product(weights, bench.apply(basis, in))));
    for (int number = 0; number < bench.program.kroneckers().size(); number++) {
      FieldProgram.Kronecker operator = bench.program.kroneckers().get(number);
      double[][] given =
          bench.randomTable(operator.scalePerNode() ? bench.shape.nodes() : 1, 0.5, 2);
      double[][] scales =
          IntStream.range(0, bench.shape.nodes())
              .mapToObj(node -> given[node % given.length])
              .toArray(double[][]::new);
      checkSweep(
          bench,
          bench.kernels.kronecker(number, bench.array(given)),
          in -> block.product(scales, bench.apply(operator.factor(), block.product(scales, in))));
    }
  }

  private static void checkSweep(
      Workbench bench, ZoneKernels.Sweep sweep, UnaryOperator<double[][]> plain) {
    double[][] field = bench.randomField();
    Vector x = bench.nodal(field);
    Vector y = x.layout().vector();
    double[] scalars = {1, 1, 1, 0, 0, 0};
    Tally tally = new Tally(bench.machine.device().doubles(scalars), 0, 3);
    bench.partial.operator(sweep).apply(x, y, tally);
    Workbench.assertClose(
        bench.assembled(
            Arrays.stream(bench.block.gather(field)).map(plain).toArray(double[][][]::new)),
        y.read(),
        1e-13);
    tally.scalars().read(0, scalars, scalars.length);
    assertEquals(1, (scalars[3] + scalars[4] + scalars[5]) / x.dot(y), 1e-12);
  }

  private static void checkLocalKernels(Workbench bench) {
    ZoneBlock block = bench.block;
    LineMatrix basis = bench.shape.localValues();
    double[][] weights = bench.randomTable(bench.shape.points(), 0.1, 3);
    double[] rule = bench.shape.pointWeights();
    Arrays.setAll(
        weights,
        point -> Arrays.stream(weights[point]).map(density -> density * rule[point]).toArray());
    double[][] solution = bench.randomTable(bench.shape.l2Dofs(), -1, 1);
    Vector b =
        bench.local(
            bench.apply(basis.transposed(), block.product(weights, bench.apply(basis, solution))));
    double[][] inverseDiagonal =
        block.reciprocals(bench.apply(basis.transposed().squared(), weights));
    bench.kernels.solveLocal(bench.array(weights), bench.array(inverseDiagonal), 1e-14, b.local());
    Workbench.assertClose(bench.local(solution).read(), b.read(), 1e-11);

    double squares =
        Arrays.stream(bench.batched(bench.apply(bench.shape.localToReported(), solution)))
            .map(x -> x * x)
            .sum();
    assertEquals(
        1, bench.kernels.reportedNormSquared(bench.local(solution).local()) / squares, 1e-12);
  }

  private static void checkUpdateAndForce(Workbench bench) {
    ZoneShape shape = bench.shape;
    double[][][] fields = {
      bench.bentPositions(0.1), bench.randomField(), bench.bentPositions(-0.05)
    };
    double[][] energy = bench.randomTable(shape.l2Dofs(), 1, 1.1);
    double[][] masses = bench.randomTable(shape.points(), 0.5, 2);
    double[][] parameters = bench.randomTable(ZoneLaws.IDEAL_GAS.parameters(), 1.1, 1.7);
    Vector velocity = bench.nodal(fields[1]);
    FieldValues given =
        new FieldValues()
            .put(StateFields.POSITION, bench.nodal(fields[0]).local())
            .put(StateFields.VELOCITY, velocity.local())
            .put(StateFields.INITIAL_POSITION, bench.nodal(fields[2]).local())
            .put(StateFields.ENERGY, bench.local(energy).local())
            .put(StateFields.MASS, bench.array(masses))
            .put(StateFields.LENGTH, LENGTH)
            .put(ZoneLaws.IDEAL_GAS.field(), bench.array(parameters));
    PointFunction function = bench.program.function();
    double[][][] inputs =
        function.inputs().stream()
            .map(term -> input(bench, term, fields, energy, masses, parameters))
            .toArray(double[][][]::new);
    double[][][] outputs = bench.evaluate(function.program(), inputs);
    double[] rates = new double[bench.spaces.zoneCount()];
    bench.block.fold(outputs[0], ZoneBlock.Fold.GREATEST, rates);
    Workbench.assertClose(
        new double[][] {rates}, new double[][] {bench.kernels.zoneRates(given)}, 1e-10);
    assertEquals(1, bench.kernels.update(given) / Arrays.stream(rates).max().orElseThrow(), 1e-10);

    checkForce(bench, velocity, inputs, outputs);
  }

  /** After an update, with the point function's plain inputs and outputs. */
  private static void checkForce(
      Workbench bench, Vector velocity, double[][][] inputs, double[][][] outputs) {
    ZoneShape shape = bench.shape;
    int dimension = shape.dimension();
    int zones = bench.spaces.zoneCount();
    PointFunction function = bench.program.function();
    Vector force = velocity.layout().vector();
    Vector work = bench.spaces.localLayout(bench.machine).vector();
    bench.assembly.force(force, velocity, work);
    double[][][] forces = new double[dimension][shape.nodes()][zones];
    double[][] source =
        function.hasSource() ? outputs[outputs.length - 1] : new double[shape.points()][zones];
    double[][] power = new double[shape.points()][zones];
    FieldBench.add(power, 1, source);
    for (int k = 0; k < dimension * dimension; k++) {
      FieldBench.add(
          forces[k / dimension],
          -1,
          bench.apply(
              shape.values().transposed(),
              shape.derivatives().transposed(),
              k % dimension,
              outputs[1 + k]));
      FieldBench.add(
          power,
          1,
          bench.block.product(
              outputs[1 + k],
              inputs[
                  function
                      .inputs()
                      .indexOf(
                          new PointTerm(StateFields.VELOCITY, k / dimension, k % dimension))]));
    }
    Workbench.assertClose(bench.assembled(forces), force.read(), 1e-10);
    Workbench.assertClose(
        bench.local(bench.apply(shape.localValues().transposed(), power)).read(),
        work.read(),
        1e-10);

    // F and its transpose are adjoint: v · F 1 = 1 · Fᵀ v.
    double gained =
        Arrays.stream(work.read()[0]).sum() - Arrays.stream(bench.batched(source)).sum();
    assertEquals(1, -velocity.dot(force) / gained, 1e-12);

    if (bench.program.fusesForce()) {
      assertThrows(IllegalArgumentException.class, () -> bench.assembly.work(velocity, work));
      return;
    }
    // Each direction alone gives what both give together.
    Vector forceAlone = force.layout().vector();
    Vector workAlone = work.layout().vector();
    bench.assembly.force(forceAlone, velocity, null);
    bench.assembly.work(velocity, workAlone);
    Workbench.assertClose(force.read(), forceAlone.read(), 1e-14);
    Workbench.assertClose(work.read(), workAlone.read(), 1e-14);
  }

  /** The table of one input of the point function. */
  private static double[][] input(
      Workbench bench,
      PointTerm term,
      double[][][] fields,
      double[][] energy,
      double[][] masses,
      double[][] parameters) {
    ZoneShape shape = bench.shape;
    return switch (term.field().space()) {
      case CONTINUOUS -> {
        int field =
            List.of(StateFields.POSITION, StateFields.VELOCITY, StateFields.INITIAL_POSITION)
                .indexOf(term.field());
        double[][] nodes = bench.block.gather(fields[field])[term.component()];
        yield term.isValue()
            ? bench.apply(shape.values(), nodes)
            : bench.apply(shape.values(), shape.derivatives(), term.axis(), nodes);
      }
      case DISCONTINUOUS -> bench.apply(shape.localValues(), energy);
      case POINT -> masses;
      case RUN -> bench.randomTable(shape.points(), LENGTH, Math.nextUp(LENGTH));
      case ZONE ->
          Collections.nCopies(shape.points(), parameters[term.component()])
              .toArray(double[][]::new);
      case RULE ->
          Arrays.stream(shape.pointWeights())
              .mapToObj(
                  weight ->
                      DoubleStream.generate(() -> weight).limit(bench.block.count()).toArray())
              .toArray(double[][]::new);
    };
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void eachComponentIsItsOwnSolve(String device) {
    MeshPlan plan =
        new MeshPlan(
            new BoxMesh(new long[] {3, 2, 2}, new double[] {1, 1, 1}),
            0,
            0,
            new Partitioning.Graph());
    Machines.on(
        device,
        2,
        new SingleProcess(),
        machine -> {
          Workbench bench = new Workbench(machine, plan, new Orders(2, 1, -1), 7);
          double[][] weights = bench.randomTable(bench.shape.points(), 0.5, 2);
          Layout layout = bench.spaces.continuousLayout(machine);
          Operator mass = bench.partial.operator(bench.kernels.mass(bench.array(weights)));
          double[] diagonal =
              bench.spaces.assemble(
                  bench.batched(bench.apply(bench.shape.values().transposed().squared(), weights)));
          Vector inverse = layout.withComponents(1).vector();
          inverse.write(new double[][] {Arrays.stream(diagonal).map(entry -> 1 / entry).toArray()});
          ConjugateGradient solver =
              new ConjugateGradient(
                  layout, mass, inverse, null, new ConjugateGradient.Stop(1e-12, 300));
          double[][] b = bench.randomField();
          Arrays.setAll(b[1], row -> 1e-30 * b[1][row]);
          Vector x = layout.vector();
          int together = solver.solve(bench.nodal(b), x).iterations();
          Vector product = layout.vector();
          mass.apply(
              x,
              product,
              new Tally(machine.device().doubles(new double[] {1, 1, 1, 0, 0, 0}), 0, 3));
          int apart = 0;
          for (int c = 0; c < 3; c++) {
            Workbench.assertClose(new double[][] {b[c]}, new double[][] {product.read()[c]}, 1e-10);
            double[][] alone = new double[3][b[c].length];
            alone[c] = b[c];
            apart += solver.solve(bench.nodal(alone), x).iterations();
          }
          assertEquals(together, apart);
          assertEquals(new ConjugateGradient.Outcome(0, 0), solver.solve(layout.vector(), x));
          return bench;
        });
  }
}
