package rankine.io.output;

import java.util.Arrays;
import rankine.fem.space.Spaces;
import rankine.hydro.state.ZoneField;

/** Evaluates fields at the same reference points in any zone. */
public final class Sampler {
  private final double[][] continuous;
  private final double[][] local;

  public Sampler(Spaces spaces, double[][] points) {
    continuous = spaces.continuousBasis(points);
    local = spaces.localBasis(points);
  }

  int points() {
    return continuous.length;
  }

  public double[] values(ZoneField field, int zone, int component) {
    double[][] basis = field.continuous() ? continuous : local;
    double[] coefficients = field.component(component).coefficients(zone);
    double[] values = new double[basis.length];
    for (int point = 0; point < values.length; point++) {
      for (int function = 0; function < coefficients.length; function++) {
        values[point] += basis[point][function] * coefficients[function];
      }
    }
    return values;
  }

  /** A field's values in a zone, by component and point. */
  public double[][] values(ZoneField field, int zone) {
    double[][] values = new double[field.components().length][];
    Arrays.setAll(values, component -> values(field, zone, component));
    return values;
  }
}
