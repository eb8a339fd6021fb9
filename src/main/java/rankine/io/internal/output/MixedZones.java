package rankine.io.internal.output;

import rankine.fem.Spaces;
import rankine.hydro.Composition;
import rankine.io.field.ZoneField;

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

  /** Takes the values at some points; the fractions by material and point. */
  public double[] pressure(double[][] shares, double[] densities, double[] energyDensities) {
    double[] pressure = new double[densities.length];
    double[] own = new double[shares.length];
    for (int point = 0; point < pressure.length; point++) {
      for (int material = 0; material < own.length; material++) {
        own[material] = shares[material][point];
      }
      pressure[point] = composition.pressure(own, densities[point], energyDensities[point]);
    }
    return pressure;
  }
}
