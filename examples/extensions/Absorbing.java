package example;

import java.util.List;
import rankine.device.expr.Expr;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;
import rankine.physics.formula.Profile;

/** A surface under the pressure p0 + Z v·n, which lets sound leave a gas of the impedance Z. */
public record Absorbing(Profile ambient, Profile impedance) implements BoundaryCondition {
  private static final String NAME = "absorbing";

  /** Reads the condition from a case. */
  public static final class Type implements BoundaryType {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<String> keys() {
      return List.of("pressure", "impedance");
    }

    @Override
    public BoundaryCondition read(Keys keys) {
      return new Absorbing(keys.profile("pressure"), keys.profile("impedance"));
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Expr pressure(Point point) {
    Expr outflow = Expr.dot(point.velocity(), point.normal());
    return point.valueOf(impedance).times(outflow).plus(point.valueOf(ambient));
  }

  @Override
  public List<Profile> drives() {
    return List.of(ambient, impedance);
  }
}
