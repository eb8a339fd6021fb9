package rankine.hydro.internal.setup;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.ZoneKernels;
import rankine.fem.Assembly;
import rankine.fem.Spaces;
import rankine.hydro.State;
import rankine.hydro.internal.boundary.Surroundings;
import rankine.hydro.internal.solve.VelocitySolver;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Material;

/**
 * All that is fixed at t = 0, on the device.
 *
 * @param moments Σ m_q ψ_j for each energy unknown
 * @param materials by zone
 * @param gravity Mv g, if there is gravity
 */
public record Discretisation(
    Machine machine,
    Spaces spaces,
    Assembly assembly,
    VelocitySolver velocitySolver,
    Assembly.LocalMass energySolver,
    Vector initialPosition,
    DoubleArray pointMasses,
    DoubleArray zoneParameters,
    Vector moments,
    List<Material> materials,
    Surroundings surroundings,
    @Nullable Vector gravity) {

  public ZoneKernels.Fields fields(State state) {
    return new ZoneKernels.Fields(
        state.position().local(),
        state.velocity().local(),
        initialPosition.local(),
        state.energy().local(),
        pointMasses,
        zoneParameters);
  }
}
