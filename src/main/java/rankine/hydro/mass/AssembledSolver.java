package rankine.hydro.mass;

import rankine.device.DoubleArray;
import rankine.fem.assembly.FreeUnknowns;
import rankine.fem.assembly.FullAssembly;
import rankine.hydro.HydroSettings;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.DistributedMatrix;
import rankine.linalg.HypreSolver;
import rankine.linalg.Machine;
import rankine.linalg.MatrixRows;
import rankine.linalg.Vector;
import rankine.linalg.hypre.HypreLibrary;
import rankine.support.Notices;
import rankine.support.Text;

/** All components in one solve with the assembled mass matrix. */
record AssembledSolver(FreeUnknowns unknowns, Vector free, VelocitySolver solver, Runnable release)
    implements VelocitySolver {
  /** Collective. */
  static AssembledSolver of(
      Machine machine,
      FullAssembly assembly,
      DoubleArray weights,
      HydroSettings settings,
      Notices notices) {
    MatrixRows rows = assembly.mass(weights);
    FreeUnknowns unknowns = assembly.unknowns();
    Vector free = unknowns.layout().vector();
    if (settings.solver() != HydroSettings.Solver.DEFAULT) {
      boolean multigrid = settings.solver() == HydroSettings.Solver.HYPRE_AMG;
      HypreSolver hypre =
          new HypreSolver(
              machine.comm(),
              rows,
              multigrid
                  ? HypreSolver.Preconditioner.BOOMER_AMG
                  : HypreSolver.Preconditioner.DIAGONAL,
              settings.stop());
      notices.note(
          Text.format(
              "the velocity is solved on the host by PCG with %s (%s).",
              multigrid ? "BoomerAMG" : "diagonal scaling", HypreLibrary.get().describe()));
      return new AssembledSolver(unknowns, free, b -> hypre.solve(b, b), hypre::close);
    }
    DistributedMatrix matrix = new DistributedMatrix(machine, rows, 1);
    ConjugateGradient cg = matrix.solver(rows.diagonal(), settings.stop());
    return new AssembledSolver(unknowns, free, b -> cg.solve(b, b), matrix::close);
  }

  @Override
  public ConjugateGradient.Outcome solve(Vector inPlace) {
    unknowns.take(inPlace, free);
    ConjugateGradient.Outcome outcome = solver.solve(free);
    unknowns.give(free, inPlace);
    return new ConjugateGradient.Outcome(
        outcome.iterations() * inPlace.layout().components(), outcome.unconverged());
  }

  @Override
  public void close() {
    release.run();
  }
}
