package rankine.hydro.remap;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import rankine.device.DoubleArray;
import rankine.device.kernel.FieldValues;
import rankine.device.pass.Tensor;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.hydro.state.ZonePoints;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.physics.Physics;
import rankine.physics.mixture.MixedFields;

/**
 * What a run that remaps keeps on the device beside its state. The arrays are batched, with a
 * component's items side by side and zeros in the padding, and they change only in place.
 */
public final class Mixture {
  public final List<Material> materials;

  /** m_q, which also weighs both mass matrices. */
  public final DoubleArray masses;

  /** δ at the points. */
  public final DoubleArray offsets;

  /** Σ m_q ψ_j for each energy unknown. {@link Remap#derive} fills it, and the two diagonals. */
  public final Vector moments;

  /** Of Me. */
  public final DoubleArray localInverseDiagonal;

  /** Of Mv, as one component. */
  public final Vector inverseDiagonal;

  /** For several materials. */
  public final Optional<MixedZones> mixed;

  final Vector initialPosition;
  final ZonePoints zones;

  /**
   * Allocates all but the first mesh and the masses, as zeros.
   *
   * @param fields has the zones' parameters, and gains what the point function reads of this
   */
  public Mixture(
      Spaces spaces,
      Physics physics,
      List<Material> materials,
      boolean isHeated,
      Vector initialPosition,
      DoubleArray masses,
      FieldValues fields) {
    this.materials = List.copyOf(materials);
    this.initialPosition = initialPosition;
    this.masses = masses;
    Machine machine = initialPosition.layout().machine();
    zones = new ZonePoints(machine, spaces, physics.symmetry());
    offsets = zones.passes.array(spaces.shape().points());
    moments = spaces.localLayout(machine).vector();
    localInverseDiagonal = zones.passes.array(spaces.shape().l2Dofs());
    inverseDiagonal = initialPosition.layout().withComponents(1).vector();
    fields.put(MixedFields.OFFSET, offsets);
    mixed =
        materials.size() > 1
            ? Optional.of(
                new MixedZones(
                    zones, this.materials, physics.laws(), isHeated, fields, this::energies))
            : Optional.empty();
  }

  /** m_q (e + δ). */
  Tensor energies(Zone zone, Supplier<State> state) {
    Tensor energy = zone.apply(zone.shape.localValues(), zone.unknowns(() -> state.get().energy()));
    Tensor mass = zone.pass.array(masses, zone.points(1));
    Tensor offset = zone.pass.array(offsets, zone.points(1));
    return zone.pass.map(at -> at.get(mass).times(at.get(energy).plus(at.get(offset))));
  }
}
