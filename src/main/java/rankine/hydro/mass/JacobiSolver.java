package rankine.hydro.mass;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.device.kernel.WallKernels;
import rankine.device.kernel.ZoneKernels;
import rankine.fem.assembly.PartialAssembly;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.linalg.solver.FusedConjugateGradient;

/**
 * Jacobi-preconditioned CG without a matrix. It reads the weights and the diagonal where they lie.
 */
public record JacobiSolver(
    VelocitySolver solver, Vector inverse, @Nullable FusedConjugateGradient fused)
    implements VelocitySolver {
  public static JacobiSolver of(
      Layout layout,
      Halo halo,
      ZoneKernels.Sweep mass,
      Vector inverse,
      Optional<WallKernels> walls,
      ConjugateGradient.Stop stop) {
    Optional<FusedConjugateGradient> fused =
        FusedConjugateGradient.of(layout, mass, halo, inverse, stop, walls.orElse(null));
    if (fused.isPresent()) {
      return new JacobiSolver(b -> fused.get().solve(b, b), inverse, fused.get());
    }
    ConjugateGradient cg =
        new ConjugateGradient(
            layout, PartialAssembly.operator(mass, halo), inverse, null, stop, walls.orElse(null));
    return new JacobiSolver(b -> cg.solve(b, b), inverse, null);
  }

  @Override
  public ConjugateGradient.Outcome solve(Vector inPlace) {
    return solver.solve(inPlace);
  }

  @Override
  public ConjugateGradient.Outcome queue(Vector inPlace) {
    if (fused == null) {
      return solve(inPlace);
    }
    fused.queue(inPlace, inPlace);
    return ConjugateGradient.Outcome.NONE;
  }

  @Override
  public ConjugateGradient.Outcome takeQueued() {
    return fused == null ? ConjugateGradient.Outcome.NONE : fused.take();
  }

  @Override
  public void renew(Vector inverseDiagonal) {
    inverse.copy(inverseDiagonal);
    if (fused != null) {
      fused.renew();
    }
  }
}
