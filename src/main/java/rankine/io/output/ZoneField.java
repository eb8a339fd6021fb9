package rankine.io.output;

import java.util.Arrays;
import rankine.fem.space.Spaces;

/**
 * A copy of a field on the host, addressed by zone and basis function whatever the device's layout.
 *
 * @param components the values, as the field's vector holds them
 * @param continuous whether it is in the space of the velocity, or else in that of the energy
 */
public record ZoneField(Spaces spaces, double[][] components, boolean continuous) {
  public int perZone() {
    return continuous ? spaces.shape().nodes() : spaces.shape().l2Dofs();
  }

  private int index(int zone, int function) {
    int place = spaces.batching().at(zone, perZone(), function);
    return continuous ? spaces.restriction().nodeRows()[place] : place;
  }

  /** One component's coefficients in a zone. */
  public double[] coefficients(int zone, int component) {
    double[] coefficients = new double[perZone()];
    Arrays.setAll(coefficients, function -> components[component][index(zone, function)]);
    return coefficients;
  }

  public void set(int zone, int component, int function, double value) {
    components[component][index(zone, function)] = value;
  }
}
