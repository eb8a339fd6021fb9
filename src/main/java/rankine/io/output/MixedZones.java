package rankine.io.output;

import rankine.fem.space.Spaces;
import rankine.hydro.Composition;

/**
 * What a run with a remap adds to a snapshot, in the energy's space.
 *
 * @param fractions a component for each material
 * @param energyDensity the internal energy in a unit of volume
 */
public record MixedZones(Composition composition, ZoneField fractions, ZoneField energyDensity) {
  public static MixedZones of(Spaces spaces, Composition composition) {
    return new MixedZones(
        composition,
        new ZoneField(spaces, composition.fractions(), false),
        new ZoneField(spaces, new double[][] {composition.energyDensity()}, false));
  }
}
