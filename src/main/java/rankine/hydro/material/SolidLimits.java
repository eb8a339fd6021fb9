package rankine.hydro.material;

import java.util.Optional;
import java.util.Set;
import rankine.fem.basis.Orders;
import rankine.hydro.HydroSettings;
import rankine.physics.Material;
import rankine.physics.Viscosity;
import rankine.physics.strength.Strength;
import rankine.support.BadInputException;
import rankine.support.Text;

/** Refuses the settings under which a solid would come out wrong. */
public final class SolidLimits {
  private SolidLimits() {}

  public static void check(HydroSettings settings) {
    for (Material material : settings.problem().materials()) {
      Strength strength = material.strength();
      Optional<String> objection = strength.hasShear() ? objection(settings) : Optional.empty();
      if (settings.remapping().isOn() && (strength.hasShear() || strength.spalls())) {
        objection =
            Optional.of(
                "--remap, which cannot carry a solid's stress and damage. Run without the remap");
      }
      if (objection.isPresent()) {
        throw new BadInputException(
            "%s: the %s of '%s' cannot go with %s.",
            strength.where(),
            strength.hasShear() ? "shear_modulus" : "spall_strength",
            material.name(),
            objection.get());
      }
    }
  }

  private static Optional<String> objection(HydroSettings settings) {
    Orders orders = settings.orders();
    if (orders.kinematic() == 1 && settings.physics().dimension() > 1) {
      return Optional.of("-ok 1, whose zones lock in bending. Give at least -ok 2 -ot 1");
    } else if (orders.thermo() != orders.kinematic() - 1) {
      return Optional.of(
          Text.format(
              "-ok %d -ot %d, under which plastic flow would %s. Give -ot %d",
              orders.kinematic(),
              orders.thermo(),
              orders.thermo() < orders.kinematic() ? "not keep its volume" : "lock",
              orders.kinematic() - 1));
    }
    return Set.of(Viscosity.LIMITED, Viscosity.NONE).contains(settings.physics().viscosity())
        ? Optional.empty()
        : Optional.of(
            "Laghos's viscosity, which would add to its strength. Use viscosity = 'limited'");
  }
}
