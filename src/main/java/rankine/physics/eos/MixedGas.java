package rankine.physics.eos;

import java.util.List;
import rankine.device.kernel.PointField;
import rankine.physics.EquationOfState;
import rankine.physics.Material;

/**
 * Ideal and stiffened gases at one pressure and one specific energy, which make a stiffened gas:
 * its energy per volume is Γ p + Π, with Γ = Σ α / (γ - 1) and Π = Σ α γ p∞ / (γ - 1).
 */
public final class MixedGas {
  /** The mixture's γ and p∞, which stay as they are between remaps. */
  public static final PointField LAWS = PointField.perPoint("mixed laws", 2);

  /** δ, the part of the specific energy that a remap leaves outside the energy's space. */
  public static final PointField OFFSET = PointField.perPoint("energy offset", 1);

  private MixedGas() {}

  public static boolean admits(EquationOfState law) {
    return law instanceof IdealGas || law instanceof StiffenedGas;
  }

  /** The law of a mixture of these, whose constants are the {@link #LAWS}. */
  public static EquationOfState lawOf(List<EquationOfState> laws) {
    return laws.stream().allMatch(IdealGas.class::isInstance) ? new IdealGas() : new StiffenedGas();
  }

  public static double gamma(Material gas) {
    return gas.constants().getFirst();
  }

  public static double stiffness(Material gas) {
    return gas.law() instanceof StiffenedGas ? gas.constants().get(1) : 0;
  }
}
