package rankine.io.field;

import java.util.List;
import rankine.fem.Orders;

/** The fields in MFEM's files, with the names that Laghos gives them. */
enum MfemField {
  POSITION("", ""),
  DENSITY("Density", "rho"),
  VELOCITY("Velocity", "v"),
  ENERGY("Specific Internal Energy", "e");

  /** All but the mesh's own. */
  static final List<MfemField> SHOWN = List.of(DENSITY, VELOCITY, ENERGY);

  final String title;
  final String suffix;

  MfemField(String title, String suffix) {
    this.title = title;
    this.suffix = suffix;
  }

  ZoneField in(Snapshot snapshot) {
    return switch (this) {
      case POSITION -> snapshot.position();
      case DENSITY -> snapshot.density();
      case VELOCITY -> snapshot.velocity();
      case ENERGY -> snapshot.energy();
    };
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
