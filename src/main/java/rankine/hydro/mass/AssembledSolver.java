package rankine.hydro.mass;

import java.util.Optional;
import java.util.stream.IntStream;
import rankine.device.Device;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.WallKernels;
import rankine.fem.assembly.FullAssembly;
import rankine.fem.space.Spaces;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.DistributedMatrix;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Operator;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.linalg.solver.Subspace;

/**
 * One solve of all components, as Laghos's under full assembly. They share one scalar matrix, which
 * each product reads once.
 *
 * @param mask clears the components that walls hold, and the rows that other ranks own
 */
record AssembledSolver(ConjugateGradient cg, DistributedMatrix matrix, WallKernels mask, Halo halo)
    implements VelocitySolver {
  /** Collective. */
  static AssembledSolver of(
      Machine machine,
      Spaces spaces,
      FullAssembly assembly,
      MassWeights masses,
      Optional<WallKernels> walls,
      ConjugateGradient.Stop stop) {
    Layout layout = spaces.continuousLayout(machine);
    DistributedMatrix matrix =
        new DistributedMatrix(
            machine, assembly.mass(assembly.nodes(), masses.weights()), layout.components());
    WallKernels mask = mask(layout, spaces.restriction().fixed());
    Operator mass = walls.isEmpty() ? matrix : new Subspace(mask).around(matrix);
    Vector inverse = Operators.inverse(layout, spaces.assemble(masses.zoneDiagonals()));
    return new AssembledSolver(
        new ConjugateGradient(layout, mass, inverse, null, stop, walls.orElse(mask)),
        matrix,
        mask,
        assembly.halo());
  }

  private static WallKernels mask(Layout layout, byte[] held) {
    int size = layout.components();
    int[] rows =
        IntStream.range(0, held.length)
            .filter(row -> held[row] != 0 || row >= layout.owned())
            .toArray();
    double[] entries = new double[rows.length * size * size];
    for (int k = 0; k < rows.length && rows[k] < layout.owned(); k++) {
      for (int c = 0; c < size; c++) {
        entries[(k * size + c) * size + c] = 1 - ((held[rows[k]] >> c) & 1);
      }
    }
    Device device = layout.machine().device();
    return device.wallKernels(new Projectors(rows, device.doubles(entries)));
  }

  @Override
  public ConjugateGradient.Outcome solve(Vector inPlace) {
    mask.project(inPlace.local());
    ConjugateGradient.Outcome outcome = cg.solve(inPlace, inPlace);
    // Only the owner's copy of a shared row is set, so the sum hands it to the others.
    halo.startSum(inPlace);
    halo.finishSum(inPlace);
    return outcome;
  }

  @Override
  public void close() {
    matrix.close();
  }
}
