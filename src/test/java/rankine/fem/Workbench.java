package rankine.fem;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import rankine.device.DoubleArray;
import rankine.device.LineMatrix;
import rankine.device.ZoneCompiler;
import rankine.device.ZoneKernels;
import rankine.device.ZoneProgram;
import rankine.device.ZoneShape;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scheme;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Halo;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.linalg.Vector;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioner;
import rankine.physics.Problems;

/** Tuned zone kernels on a curved mesh with random data, beside plain arithmetic on the same. */
final class Workbench {
  final Machine machine;
  final Spaces spaces;
  final ZoneShape shape;
  final ZoneProgram program;
  final PartialAssembly assembly;
  final ZoneKernels kernels;
  final ZoneBlock block;
  private final SplittableRandom random = new SplittableRandom(7);

  Workbench(Machine machine, MeshPlan plan, Orders orders, int problem) {
    this.machine = machine;
    program =
        new HydroSettings(
                Problems.numbered(problem, 1),
                true,
                0,
                orders,
                Scheme.EULER,
                new HydroSettings.Stepping(1, 1, 0),
                HydroSettings.Solver.FAST,
                new ConjugateGradient.Stop(0, 1))
            .zoneProgram(plan.dimension());
    ZoneCompiler compiler = machine.device().compile(program, plan.zones().longValue());
    spaces =
        new Spaces(
            Partitioner.partition(plan, machine.comm(), Optional::empty, Machines.SILENT),
            orders,
            compiler.batching(),
            machine.comm());
    shape = spaces.shape();
    kernels = compiler.bind(spaces.restriction());
    assembly =
        new PartialAssembly(kernels, new Halo(spaces.continuousLayout(machine), spaces.shared()));
    block = new ZoneBlock(spaces, spaces.zoneCount());
    block.moveTo(0, spaces.zoneCount());
  }

  /** The mesh, bent smoothly by that much. */
  double[][] bentPositions(double amount) {
    double[][] straight = spaces.nodePositions(machine.team());
    double[][] bent = new double[straight.length][straight[0].length];
    for (int c = 0; c < bent.length; c++) {
      for (int row = 0; row < bent[c].length; row++) {
        bent[c][row] =
            straight[c][row]
                + amount
                    * Math.sin(2 * straight[(c + 1) % bent.length][row] + straight[c][row] + c);
      }
    }
    return bent;
  }

  /** Zero where walls hold it. */
  double[][] randomField() {
    double[][] field =
        Stream.generate(() -> random.doubles(spaces.rows(), -1, 1).toArray())
            .limit(spaces.dimension())
            .toArray(double[][]::new);
    spaces.constrain(field);
    return field;
  }

  double[][] randomTable(int items, double low, double high) {
    return Stream.generate(() -> random.doubles(spaces.zoneCount(), low, high).toArray())
        .limit(items)
        .toArray(double[][]::new);
  }

  double[] batched(double[][] table) {
    double[] batched = new double[(int) spaces.batching().length(spaces.zoneCount(), table.length)];
    block.write(table, batched, 0);
    return batched;
  }

  DoubleArray array(double[][] table) {
    return machine.device().doubles(batched(table));
  }

  Vector nodal(double[][] field) {
    Vector vector = spaces.continuousLayout(machine).vector();
    vector.write(field);
    return vector;
  }

  Vector local(double[][] table) {
    Vector vector = spaces.localLayout(machine).vector();
    vector.write(new double[][] {batched(table)});
    return vector;
  }

  double[][] apply(LineMatrix matrix, double[][] table) {
    return apply(matrix, matrix, 0, table);
  }

  double[][] apply(LineMatrix matrix, LineMatrix special, int specialAxis, double[][] table) {
    return block.apply(ZoneMap.power(matrix, special, specialAxis, shape.dimension()), table);
  }

  /** Rᵀ of each component's table, with the walls' rows dropped. */
  double[][] assembled(double[][][] tables) {
    double[][] field =
        Arrays.stream(tables)
            .map(table -> spaces.assemble(batched(table)))
            .toArray(double[][]::new);
    spaces.constrain(field);
    return field;
  }

  static void assertClose(double[][] expected, double[][] found, double tolerance) {
    double scale =
        Arrays.stream(expected).flatMapToDouble(Arrays::stream).map(Math::abs).max().orElseThrow();
    assertTrue(scale > 0, "there is nothing to compare");
    for (int c = 0; c < expected.length; c++) {
      assertArrayEquals(expected[c], found[c], tolerance * scale);
    }
  }
}
