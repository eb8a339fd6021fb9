package rankine.io.output;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.fem.basis.Orders;
import rankine.hydro.state.ShownField;

/**
 * A field in MFEM's files, by the names that Laghos gives to those that it has.
 *
 * @param extra for one of the snapshot's extras, its number from 1; else 0
 */
record MfemField(String title, String suffix, int extra) {
  static final MfemField POSITION = new MfemField("", "", 0);
  static final MfemField MATERIAL = new MfemField("Material", "material", 0);
  private static final MfemField DENSITY = new MfemField("Density", "rho", 0);
  private static final MfemField VELOCITY = new MfemField("Velocity", "v", 0);
  private static final MfemField ENERGY = new MfemField("Specific Internal Energy", "e", 0);
  private static final MfemField PRESSURE = new MfemField("Pressure", "p", 0);

  /** All fields but the mesh's own nodes. */
  static List<MfemField> shown(Snapshot snapshot) {
    return Stream.concat(
            Stream.of(DENSITY, VELOCITY, ENERGY, PRESSURE, MATERIAL),
            IntStream.range(0, snapshot.extras().size())
                .mapToObj(k -> extra(snapshot.extras().get(k).name(), k + 1)))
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
    if (extra > 0) {
      return snapshot.extras().get(extra - 1).values().coefficients(zone, 0);
    }
    if (equals(MATERIAL)) {
      double[] constant = new double[in(snapshot).perZone()];
      Arrays.fill(constant, snapshot.materials().number(zone));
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

  private static MfemField extra(String name, int number) {
    return new MfemField(
        name.replaceFirst("^" + ShownField.FRACTION, "Volume Fraction "), name, number);
  }
}
