package rankine.fem.assembly;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.ZoneKernels;
import rankine.fem.basis.Orders;
import rankine.fem.basis.ZoneMap;
import rankine.hydro.Programs;
import rankine.linalg.Machine;
import rankine.mesh.MeshPlan;

/** Tuned zone kernels on a curved mesh with random data, beside plain arithmetic on the same. */
final class Workbench extends FieldBench {
  final FieldProgram program;
  final PartialAssembly partial;
  final ZoneKernels kernels;

  Workbench(Machine machine, MeshPlan plan, Orders orders, int problem) {
    this(machine, plan, orders, Programs.of(problem, orders, plan.dimension()));
  }

  Workbench(Machine machine, MeshPlan plan, Orders orders, FieldProgram program) {
    super(machine, plan, orders, program, false);
    this.program = program;
    partial = (PartialAssembly) assembly;
    kernels = partial.kernels();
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

  double[][] apply(LineMatrix matrix, double[][] table) {
    return apply(matrix, matrix, 0, table);
  }

  double[][] apply(LineMatrix matrix, LineMatrix special, int specialAxis, double[][] table) {
    return block.apply(ZoneMap.power(matrix, special, specialAxis, shape.dimension()), table);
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
