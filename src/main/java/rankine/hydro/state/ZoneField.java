package rankine.hydro.state;

import java.nio.DoubleBuffer;
import rankine.fem.space.Spaces;
import rankine.linalg.Vector;

/**
 * A copy of a field on the host, addressed by zone whatever the device's layout.
 *
 * @param components the values, as the field's vector holds them
 * @param continuous whether it is in the space of the velocity, or else batched
 * @param perZone the coefficients of one component in a zone
 */
public record ZoneField(Spaces spaces, double[][] components, boolean continuous, int perZone) {
  /** A field in the space of the velocity. */
  public static ZoneField nodal(Spaces spaces, Vector vector) {
    return new ZoneField(spaces, vector.read(), true, spaces.shape().nodes());
  }

  /** A scalar in the space of the energy. */
  public static ZoneField local(Spaces spaces, double[] batched) {
    return new ZoneField(spaces, new double[][] {batched}, false, spaces.shape().l2Dofs());
  }

  public static ZoneField of(Spaces spaces, ZoneData data) {
    return new ZoneField(spaces, new double[][] {data.read()}, false, data.perZone());
  }

  /** The coefficients of all components in a zone. */
  public int width() {
    return components.length * perZone;
  }

  private int index(int zone, int function) {
    int place = spaces.batching().at(zone, perZone, function);
    return continuous ? spaces.restriction().nodeRows()[place] : place;
  }

  /** One component by itself, which shares its values. */
  public ZoneField component(int number) {
    return new ZoneField(spaces, new double[][] {components[number]}, continuous, perZone);
  }

  /** A zone's coefficients, one component after another. */
  public double[] coefficients(int zone) {
    double[] coefficients = new double[width()];
    for (int c = 0; c < components.length; c++) {
      for (int function = 0; function < perZone; function++) {
        coefficients[c * perZone + function] = components[c][index(zone, function)];
      }
    }
    return coefficients;
  }

  /** Overwrites a zone's {@link #coefficients} with the next ones of a buffer. */
  public void set(int zone, DoubleBuffer coefficients) {
    for (double[] component : components) {
      for (int function = 0; function < perZone; function++) {
        component[index(zone, function)] = coefficients.get();
      }
    }
  }
}
