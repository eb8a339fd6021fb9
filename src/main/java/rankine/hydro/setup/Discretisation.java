package rankine.hydro.setup;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.MemoryScope;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.StateFields;
import rankine.fem.assembly.Assembly;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.mass.VelocitySolver;
import rankine.hydro.remap.Mixture;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.physics.Symmetry;

/**
 * The masses, operators and solvers, on the device. A rebuild replaces them, and a remap changes
 * them in place.
 *
 * @param supplied the point function's fields beside the state
 * @param moments Σ m_q ψ_j for each energy unknown
 * @param materials by zone
 * @param gravity Mv g, if there is gravity
 * @param weight the same with the held components, if a case or a remap needs it
 * @param mixture under a remap
 * @param roughness under the limited viscosity
 * @param scope owns their memory, and is to own what they allocate later
 */
public record Discretisation(
    Machine machine,
    Spaces spaces,
    Assembly assembly,
    VelocitySolver velocitySolver,
    Assembly.LocalMass energySolver,
    Vector initialPosition,
    DoubleArray pointMasses,
    FieldValues supplied,
    Vector moments,
    List<Material> materials,
    BoundaryConditions boundaries,
    @Nullable Vector gravity,
    @Nullable Vector weight,
    @Nullable Mixture mixture,
    Symmetry symmetry,
    @Nullable SmoothnessIndicator roughness,
    MemoryScope scope) {

  /** What the point function reads in that state. The next call changes it. */
  public FieldValues fields(State state) {
    return supplied
        .put(StateFields.POSITION, state.position().local())
        .put(StateFields.VELOCITY, state.velocity().local())
        .put(StateFields.ENERGY, state.energy().local());
  }

  void close() {
    boundaries.close();
    velocitySolver.close();
    assembly.close();
    scope.close();
  }
}
