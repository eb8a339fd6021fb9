package rankine.hydro.mass;

import rankine.device.DoubleArray;
import rankine.fem.assembly.FreeUnknowns;
import rankine.fem.assembly.FullAssembly;
import rankine.hydro.HydroSettings;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.HypreSolver;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.linalg.hypre.HypreLibrary;
import rankine.support.Notices;
import rankine.support.Text;

/** HYPRE's solve of all components that no wall holds. */
record HypreVelocitySolver(FreeUnknowns unknowns, Vector free, HypreSolver hypre)
    implements VelocitySolver {
  /** Collective. */
  static HypreVelocitySolver of(
      Machine machine,
      FullAssembly assembly,
      DoubleArray weights,
      HydroSettings settings,
      Notices notices) {
    FreeUnknowns unknowns = assembly.freeComponents();
    boolean multigrid = settings.solver() == HydroSettings.Solver.HYPRE_AMG;
    HypreSolver hypre =
        new HypreSolver(
            machine.comm(),
            assembly.mass(unknowns, weights),
            multigrid ? HypreSolver.Preconditioner.BOOMER_AMG : HypreSolver.Preconditioner.DIAGONAL,
            settings.stop());
    notices.note(
        Text.format(
            "the velocity is solved on the host by PCG with %s (%s).",
            multigrid ? "BoomerAMG" : "diagonal scaling", HypreLibrary.get().describe()));
    return new HypreVelocitySolver(unknowns, unknowns.layout().vector(), hypre);
  }

  @Override
  public ConjugateGradient.Outcome solve(Vector inPlace) {
    unknowns.take(inPlace, free);
    ConjugateGradient.Outcome outcome = hypre.solve(free, free);
    unknowns.give(free, inPlace);
    return new ConjugateGradient.Outcome(
        outcome.iterations() * inPlace.layout().components(), outcome.unconverged());
  }

  @Override
  public void close() {
    hypre.close();
  }
}
