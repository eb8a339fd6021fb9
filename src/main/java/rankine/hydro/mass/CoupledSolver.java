package rankine.hydro.mass;

import rankine.device.kernel.WallKernels;
import rankine.fem.assembly.FreeUnknowns;
import rankine.fem.assembly.FullAssembly;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.DistributedMatrix;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Operator;
import rankine.linalg.Vector;
import rankine.support.BadInputException;

/**
 * The assembled mass matrix under walls that follow no axis, whose projector acts on whole nodes.
 */
record CoupledSolver(
    ConjugateGradient cg, DistributedMatrix matrix, FreeUnknowns unknowns, Vector free)
    implements VelocitySolver {
  /** Collective. */
  static CoupledSolver of(
      Machine machine,
      Spaces spaces,
      FullAssembly assembly,
      MassWeights masses,
      HydroSettings settings,
      WallKernels walls) {
    if (settings.solver() != HydroSettings.Solver.DEFAULT) {
      throw new BadInputException(
          "--solver hypre takes only slip walls along the axes, and this case has others. Drop the flag.");
    }
    DistributedMatrix matrix = new DistributedMatrix(machine, assembly.mass(masses.weights()), 1);
    FreeUnknowns unknowns = assembly.unknowns();
    Vector in = unknowns.layout().vector();
    Vector out = unknowns.layout().vector();
    // The whole product goes to the first component's tally, and the solver pools the components'.
    Operator mass =
        (x, y, tally) -> {
          unknowns.take(x, in);
          out.zero();
          matrix.apply(in, out, tally);
          unknowns.give(out, y);
        };
    Layout layout = spaces.continuousLayout(machine);
    return new CoupledSolver(
        new ConjugateGradient(
            layout,
            mass,
            Operators.inverse(layout, spaces.assemble(masses.zoneDiagonals())),
            null,
            settings.stop(),
            walls),
        matrix,
        unknowns,
        in);
  }

  @Override
  public ConjugateGradient.Outcome solve(Vector inPlace) {
    // The assembled force has entries in the held components too. This drops them.
    unknowns.take(inPlace, free);
    unknowns.give(free, inPlace);
    return cg.solve(inPlace, inPlace);
  }

  @Override
  public void close() {
    matrix.close();
  }
}
