package rankine.linalg.solver;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rankine.device.DeviceVector;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.ResidentSolver;
import rankine.device.kernel.ZoneKernels;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/**
 * {@link ConjugateGradient} with the diagonal as its preconditioner, for an operator that can do
 * the vector work while it sweeps. It has the same iterates and the same stopping test.
 */
public final class FusedConjugateGradient {
  private final ResidentSolver solver;

  /** Steers a sweep with hooks from the host. */
  private record Steered(HookedSweep sweep, List<CgRecurrence> recurrences)
      implements ResidentSolver {
    static ResidentSolver of(HookedSweep sweep, int components, ConjugateGradient.Stop stop) {
      return new Steered(
          sweep,
          Stream.generate(() -> new CgRecurrence(stop, components))
              .limit(sweep.recurrences())
              .toList());
    }

    @Override
    public void renew() {
      sweep.renew();
    }

    @Override
    public Result solve(DeviceVector b, DeviceVector x) {
      sweep.iterate(b, x, recurrences);
      return recurrences.getFirst().result();
    }
  }

  private FusedConjugateGradient(ResidentSolver solver) {
    this.solver = solver;
  }

  /**
   * Empty if the operator has no solver of its own, and takes no hooks.
   *
   * @param halo for vectors of that layout
   * @param inverseDiagonal one component, which serves all
   */
  public static Optional<FusedConjugateGradient> of(
      Layout layout,
      ZoneKernels.Sweep matrix,
      Halo halo,
      Vector inverseDiagonal,
      ConjugateGradient.Stop stop) {
    HookedSweep.Rows rows =
        new HookedSweep.Rows(
            layout.components(),
            inverseDiagonal.local(),
            layout.machine().comm().size() == 1 ? null : halo.exchange(layout.machine()));
    return matrix
        .solver(rows, stop.reachableTolerance(), stop.limit())
        .or(
            () ->
                matrix
                    .hooked(CgRecurrence.HOOKS, rows)
                    .map(sweep -> Steered.of(sweep, layout.components(), stop)))
        .map(FusedConjugateGradient::new);
  }

  /** Takes up the operator's weights and the diagonal, after they were changed in place. */
  public void renew() {
    solver.renew();
  }

  /** Solves A x = b; x may be b. Collective. */
  public ConjugateGradient.Outcome solve(Vector b, Vector x) {
    ResidentSolver.Result result = solver.solve(b.local(), x.local());
    double worst = 0;
    for (int c = 0; c < result.norms().length; c++) {
      double norm = result.norms()[c];
      double threshold = result.thresholds()[c];
      worst = norm > threshold ? Math.max(worst, Math.sqrt(norm / threshold)) : worst;
    }
    return new ConjugateGradient.Outcome(result.iterations(), worst);
  }
}
