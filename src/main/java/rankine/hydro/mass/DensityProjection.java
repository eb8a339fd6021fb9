package rankine.hydro.mass;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.fem.assembly.Assembly;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.hydro.setup.Discretisation;
import rankine.linalg.Vector;
import rankine.physics.Symmetry;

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
    return fixed.scope().within(() -> project(state, density -> density.copy(fixed.moments())));
  }

  /** The same for the internal energy in a unit of volume, with Σ m_q e ψ_i on the right. */
  public double[] ofEnergy(State state) {
    Spaces spaces = fixed.spaces();
    double[] masses = new double[Math.toIntExact(fixed.pointMasses().length())];
    fixed.pointMasses().read(0, masses, masses.length);
    double[] energy = state.energy().read()[0];
    double[][] moments = new double[1][energy.length];
    ZoneMap values = spaces.rule().localValues();
    ZoneMap fromPoints = values.transposed();
    new HostSweep(spaces, fixed.machine().team())
        .run(
            block -> {
              double[][] atPoints = block.apply(values, block.read(energy, values.columns()));
              double[][] weighted = block.product(block.read(masses, values.rows()), atPoints);
              block.write(block.apply(fromPoints, weighted), moments[0], 0);
            });
    return fixed.scope().within(() -> project(state, density -> density.write(moments)));
  }

  private double[] project(State state, Consumer<Vector> fillRightSide) {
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
          double[][][] nodes = block.gather(positions);
          double[][] volumes = block.volumes(spaces.rule(), nodes);
          if (fixed.symmetry() != Symmetry.PLANAR) {
            double[][][] points = block.apply(spaces.rule().values(), nodes);
            volumes = block.product(volumes, block.evaluate(points, fixed.symmetry()::weight));
          }
          weights.put(block, volumes);
          inverseDiagonal.put(block, block.reciprocals(block.apply(squares, volumes)));
        });
    fillRightSide.accept(kept.density());
    kept.solver().prepare();
    kept.solver().solve(kept.density(), 1e-14);
    return kept.density().read()[0];
  }
}
