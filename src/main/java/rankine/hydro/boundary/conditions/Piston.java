package rankine.hydro.boundary.conditions;

import java.util.List;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;
import rankine.physics.formula.Profile;

/** A wall without friction that moves. */
public record Piston(List<Profile> velocity, double cornerAngle) implements BoundaryCondition {
  private static final String NAME = "piston";

  /** Reads it from a case. */
  public static final class Type implements BoundaryType {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<String> keys() {
      return List.of("velocity", Slip.CORNER_ANGLE);
    }

    @Override
    public BoundaryCondition read(Keys keys) {
      return new Piston(keys.vector("velocity"), Slip.readCornerAngle(keys));
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Constraint constraint() {
    return Constraint.SLIP;
  }
}
