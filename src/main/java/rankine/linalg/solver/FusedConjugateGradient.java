package rankine.linalg.solver;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.ResidentSolver;
import rankine.device.kernel.WallKernels;
import rankine.device.kernel.ZoneKernels;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/**
 * {@link ConjugateGradient} with the diagonal as its preconditioner, for an operator that can do
 * the vector work while it sweeps. It has the same iterates and the same stopping test.
 */
public record FusedConjugateGradient(ResidentSolver solver, Halo halo) {
  /**
   * Round-off along the walls' normals stays in the residual, so no lower tolerance is within
   * reach.
   */
  private static final double LEAST_COUPLED_TOLERANCE = 2e-15;

  /** Steers a sweep with hooks from the host. */
  private record Steered(
      HookedSweep sweep, List<CgRecurrence> recurrences, @Nullable WallKernels walls)
      implements ResidentSolver {

    @Override
    public void renew() {
      sweep.renew();
    }

    @Override
    public void solve(DeviceVector b, DeviceVector x) {
      new Subspace(walls).enter(b);
      sweep.iterate(b, x, recurrences);
    }

    @Override
    public Result take() {
      return recurrences.getFirst().take();
    }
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
      ConjugateGradient.Stop given,
      @Nullable WallKernels walls) {
    ConjugateGradient.Stop stop =
        walls == null
            ? given
            : new ConjugateGradient.Stop(
                Math.max(given.tolerance(), LEAST_COUPLED_TOLERANCE), given.limit());
    HookedSweep.Rows rows =
        new HookedSweep.Rows(
            layout.components(),
            inverseDiagonal.local(),
            layout.machine().comm().sendsMessages() ? halo : null,
            walls == null ? null : walls.projectors());
    Supplier<CgRecurrence> recurrence =
        () -> new CgRecurrence(stop, rows.components(), rows.projectors() != null);
    Function<HookedSweep, ResidentSolver> steered =
        sweep ->
            new Steered(
                sweep, Stream.generate(recurrence).limit(sweep.recurrences()).toList(), walls);
    return matrix
        .solver(rows, stop.reachableTolerance(), stop.limit())
        .or(() -> matrix.hooked(CgRecurrence.HOOKS, rows).map(steered))
        .map(solver -> new FusedConjugateGradient(solver, halo));
  }

  /** Takes up the operator's weights and the diagonal, after they were changed in place. */
  public void renew() {
    solver.renew();
  }

  /** Solves A x = b; x may be b. Walls may project b in place. Collective. */
  public ConjugateGradient.Outcome solve(Vector b, Vector x) {
    queue(b, x);
    return take();
  }

  /** The half of {@link #solve} that does not wait for a GPU. */
  public void queue(Vector b, Vector x) {

    solver.solve(b.local(), x.local());
    halo.copyToImages(x);
  }

  /** What the solves since the last call did. */
  public ConjugateGradient.Outcome take() {
    ResidentSolver.Result result = solver.take();
    return new ConjugateGradient.Outcome(result.iterations(), Math.sqrt(result.excess()));
  }
}
