package rankine.hydro.lagrange;

import org.jspecify.annotations.Nullable;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.fem.assembly.Assembly;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.hydro.state.ZonePoints;
import rankine.linalg.Vector;

/**
 * The density in the energy's space on the current mesh. Its arrays are made on first use, and
 * kept.
 */
public final class DensityProjection {
  private final Discretisation fixed;
  private @Nullable Workspace work;

  private record Workspace(
      DoubleArray weights,
      DoubleArray inverseDiagonal,
      Assembly.LocalMass solver,
      Vector density) {}

  public DensityProjection(Discretisation fixed) {
    this.fixed = fixed;
  }

  private Workspace allocate() {
    Spaces spaces = fixed.spaces();
    Device device = fixed.machine().device();
    DoubleArray weights =
        device.doubles(spaces.batching().length(spaces.zoneCount(), spaces.shape().points()));
    DoubleArray inverseDiagonal =
        device.doubles(spaces.batching().length(spaces.zoneCount(), spaces.shape().l2Dofs()));
    return new Workspace(
        weights,
        inverseDiagonal,
        fixed.assembly().localMass(weights, inverseDiagonal),
        fixed.moments().layout().vector());
  }

  /** Solves (Σ w det J W ψ_i ψ_j) ρ = Σ m_q ψ_i; the result is batched. */
  public double[] of(State state) {
    return fixed.scope().within(() -> project(state));
  }

  private double[] project(State state) {
    Workspace kept = work == null ? allocate() : work;
    work = kept;
    Spaces spaces = fixed.spaces();
    double[][] positions = state.position().read();
    ZoneMap squares = spaces.rule().localValues().transposed().squared();
    HostSweep sweep = new HostSweep(spaces, fixed.machine().team());
    HostSweep.Output weights = sweep.output(kept.weights(), spaces.shape().points());
    HostSweep.Output inverseDiagonal =
        sweep.output(kept.inverseDiagonal(), spaces.shape().l2Dofs());
    sweep.run(
        block -> {
          double[][] volumes =
              ZonePoints.volumes(block, spaces.rule(), fixed.symmetry(), positions);
          weights.put(block, volumes);
          inverseDiagonal.put(block, block.reciprocals(block.apply(squares, volumes)));
        });
    kept.density().copy(fixed.moments());
    kept.solver().prepare();
    kept.solver().solve(kept.density(), 1e-14);
    return kept.density().read()[0];
  }
}
