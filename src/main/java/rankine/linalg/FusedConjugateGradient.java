package rankine.linalg;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rankine.device.HookedSweep;
import rankine.device.ZoneKernels;

/**
 * {@link ConjugateGradient} with the diagonal as its preconditioner, for an operator that can do
 * the vector work while it sweeps. It has the same iterates and the same stopping test.
 */
public final class FusedConjugateGradient {
  private final HookedSweep sweep;
  private final List<CgRecurrence> pilots;

  private FusedConjugateGradient(HookedSweep sweep, int components, ConjugateGradient.Stop stop) {
    this.sweep = sweep;
    pilots =
        Stream.generate(() -> new CgRecurrence(stop, components)).limit(sweep.pilots()).toList();
  }

  /**
   * Empty if the operator takes no hooks.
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
        .hooked(CgRecurrence.HOOKS, rows)
        .map(sweep -> new FusedConjugateGradient(sweep, layout.components(), stop));
  }

  /** Takes up the operator's weights and the diagonal, after they were changed in place. */
  public void renew() {
    sweep.renew();
  }

  /** Solves A x = b; x may be b. Collective. */
  public ConjugateGradient.Outcome solve(Vector b, Vector x) {
    sweep.iterate(b.local(), x.local(), pilots);
    return pilots.getFirst().outcome();
  }
}
