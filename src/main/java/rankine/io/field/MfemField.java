package rankine.io.field;

import java.util.Arrays;
import java.util.List;
import rankine.fem.Orders;

/** The fields in MFEM's files, by the names that Laghos gives to those that it has. */
enum MfemField {
  POSITION("", ""),
  DENSITY("Density", "rho"),
  VELOCITY("Velocity", "v"),
  ENERGY("Specific Internal Energy", "e"),
  PRESSURE("Pressure", "p"),
  MATERIAL("Material", "material");

  /** All but the mesh's own. */
  static final List<MfemField> SHOWN = List.of(DENSITY, VELOCITY, ENERGY, PRESSURE, MATERIAL);

  final String title;
  final String suffix;

  MfemField(String title, String suffix) {
    this.title = title;
    this.suffix = suffix;
  }

  /** The field; for one that is derived, a stored one in the same space. */
  ZoneField in(Snapshot snapshot) {
    return switch (this) {
      case POSITION -> snapshot.position();
      case DENSITY -> snapshot.density();
      case VELOCITY -> snapshot.velocity();
      case ENERGY, PRESSURE, MATERIAL -> snapshot.energy();
    };
  }

  double[] coefficients(Snapshot snapshot, int zone, int component) {
    if (this == MATERIAL) {
      double[] constant = new double[in(snapshot).perZone()];
      Arrays.fill(constant, snapshot.material(zone));
      return constant;
    }
    return this == PRESSURE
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
