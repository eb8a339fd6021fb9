package rankine.io.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import rankine.fem.basis.Orders;
import rankine.hydro.state.ShownField;
import rankine.hydro.state.ZoneField;

/**
 * A field in MFEM's files, by the names that Laghos gives to those that it has.
 *
 * @param stored the field; for one that is derived, a stored one in the same space
 * @param coefficients by zone, as {@link ZoneField#coefficients} gives them
 */
record MfemField(
    String title, String suffix, ZoneField stored, IntFunction<double[]> coefficients) {
  static final String MATERIAL = "material";

  private MfemField(String title, String suffix, ZoneField stored) {
    this(title, suffix, stored, stored::coefficients);
  }

  /** The mesh's own nodes, and then the fields that are shown. */
  static List<MfemField> all(Snapshot snapshot) {
    ZoneField energy = snapshot.energy();
    List<MfemField> fields = new ArrayList<>();
    fields.add(new MfemField("", "", snapshot.position()));
    fields.add(new MfemField("Density", "rho", snapshot.density()));
    fields.add(new MfemField("Velocity", "v", snapshot.velocity()));
    fields.add(new MfemField("Specific Internal Energy", "e", energy));
    fields.add(new MfemField("Pressure", "p", energy, snapshot::nodalPressure));
    fields.add(
        new MfemField(
            "Material", MATERIAL, energy, zone -> snapshot.material(zone, energy.perZone())));
    for (Snapshot.Extra extra : snapshot.extras()) {
      String title = extra.name().replaceFirst("^" + ShownField.FRACTION, "Volume Fraction ");
      fields.add(new MfemField(title, extra.name(), extra.values()));
    }
    return fields;
  }

  int degree() {
    Orders orders = stored.spaces().orders();
    return stored.continuous() ? orders.kinematic() : orders.thermo();
  }

  /** MFEM's name for the field's basis. */
  String collection() {
    return (stored.continuous() ? "H1_" : "L2_") + stored.spaces().dimension() + "D_P" + degree();
  }
}
