package rankine.hydro.remap;

import java.util.List;
import rankine.device.DoubleArray;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/**
 * What a run that remaps keeps on the device beside its state. The arrays are batched, with a
 * component's items side by side and zeros in the padding, and they change only in place.
 *
 * @param gases one for each material. A single material may have any law, and its entry is not read
 * @param initialPosition x0
 * @param masses m_q, which also weighs both mass matrices
 * @param fractions α_l as Bernstein coefficients, by material; empty for a single material
 * @param densities ρ_l likewise, for any count of materials
 * @param offsets δ at the points
 * @param volumes each zone's at the last rebuild
 * @param derived all that follows from the masses and fractions
 */
public record Mixture(
    Spaces spaces,
    List<Gas> gases,
    Vector initialPosition,
    DoubleArray masses,
    DoubleArray fractions,
    DoubleArray densities,
    DoubleArray offsets,
    DoubleArray volumes,
    Derived derived) {

  /** p = (γ - 1) ρ e - γ p∞. */
  public record Gas(double gamma, double stiffness) {
    /** Γ, the energy per volume that a unit of pressure takes. */
    double softness() {
      return 1 / (gamma - 1);
    }

    /** Π, the energy per volume at no pressure. */
    double restEnergy() {
      return gamma * stiffness / (gamma - 1);
    }
  }

  /**
   * What {@link Remap#derive} fills.
   *
   * @param laws γ and then p∞ at the points; empty for a single material
   * @param moments Σ m_q ψ_j for each energy unknown
   * @param localInverseDiagonal of Me
   * @param inverseDiagonal of Mv, as one component
   */
  public record Derived(
      DoubleArray laws, Vector moments, DoubleArray localInverseDiagonal, Vector inverseDiagonal) {}

  /** Allocates all but the first mesh and the masses, as zeros. */
  public static Mixture allocate(
      Spaces spaces, List<Gas> gases, Vector initialPosition, DoubleArray masses) {
    Machine machine = initialPosition.layout().machine();
    Layout scalar = initialPosition.layout().withComponents(1);
    int points = spaces.shape().points();
    int l2Dofs = spaces.shape().l2Dofs();
    int count = gases.size();
    return new Mixture(
        spaces,
        List.copyOf(gases),
        initialPosition,
        masses,
        zoneArray(machine, spaces, count > 1 ? count * l2Dofs : 0),
        zoneArray(machine, spaces, count * l2Dofs),
        zoneArray(machine, spaces, points),
        zoneArray(machine, spaces, 1),
        new Derived(
            zoneArray(machine, spaces, count > 1 ? 2 * points : 0),
            spaces.localLayout(machine).vector(),
            zoneArray(machine, spaces, l2Dofs),
            scalar.vector()));
  }

  static DoubleArray zoneArray(Machine machine, Spaces spaces, int perZone) {
    return machine.device().doubles(spaces.batching().length(spaces.zoneCount(), perZone));
  }

  public Machine machine() {
    return initialPosition.layout().machine();
  }

  FieldLayout layout() {
    return new FieldLayout(gases, spaces.shape().l2Dofs());
  }

  public int materials() {
    return gases.size();
  }

  /** Whether there are fractions and laws at the points. */
  public boolean isMixed() {
    return gases.size() > 1;
  }
}
