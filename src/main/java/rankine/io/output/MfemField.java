package rankine.io.output;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.fem.basis.Orders;

/**
 * A field in MFEM's files, by the names that Laghos gives to those that it has.
 *
 * @param material for a volume fraction, the number of its material; else 0
 */
record MfemField(String title, String suffix, int material) {
  static final MfemField POSITION = new MfemField("", "", 0);
  static final MfemField MATERIAL = new MfemField("Material", "material", 0);
  private static final MfemField DENSITY = new MfemField("Density", "rho", 0);
  private static final MfemField VELOCITY = new MfemField("Velocity", "v", 0);
  private static final MfemField ENERGY = new MfemField("Specific Internal Energy", "e", 0);
  private static final MfemField PRESSURE = new MfemField("Pressure", "p", 0);

  /** All but the mesh's own. */
  static List<MfemField> shown(Snapshot snapshot) {
    return Stream.concat(
            Stream.of(DENSITY, VELOCITY, ENERGY, PRESSURE, MATERIAL),
            IntStream.rangeClosed(1, snapshot.fractionCount())
                .mapToObj(n -> new MfemField("Volume Fraction " + n, "fraction_" + n, n)))
        .toList();
  }

  /** The field; for one that is derived, a stored one in the same space. */
  ZoneField in(Snapshot snapshot) {
    if (equals(POSITION)) {
      return snapshot.position();
    }
    return equals(VELOCITY)
        ? snapshot.velocity()
        : equals(DENSITY) ? snapshot.density() : snapshot.energy();
  }

  double[] coefficients(Snapshot snapshot, int zone, int component) {
    if (material > 0) {
      return snapshot.fractions().orElseThrow().coefficients(zone, material - 1);
    }
    if (equals(MATERIAL)) {
      double[] constant = new double[in(snapshot).perZone()];
      Arrays.fill(constant, snapshot.material(zone));
      return constant;
    }
    return equals(PRESSURE)
        ? snapshot.nodalPressure(zone)
        : in(snapshot).coefficients(zone, component);
  }

  int degree(Snapshot snapshot) {
    Orders orders = snapshot.spaces().orders();
    return in(snapshot).continuous() ? orders.kinematic() : orders.thermo();
  }

  /** MFEM's name for the field's basis. */
  String collection(Snapshot snapshot) {
    return (in(snapshot).continuous() ? "H1_" : "L2_")
        + snapshot.spaces().dimension()
        + "D_P"
        + degree(snapshot);
  }
}
