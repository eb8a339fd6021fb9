package rankine.hydro.boundary.conditions;

import java.util.List;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;

/** A wall at rest without friction, of any orientation. */
public record Slip(double cornerAngle) implements BoundaryCondition {
  static final String CORNER_ANGLE = "corner_angle";
  private static final String NAME = "slip";

  /** Reads it from a case. */
  public static final class Type implements BoundaryType {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<String> keys() {
      return List.of(CORNER_ANGLE);
    }

    @Override
    public BoundaryCondition read(Keys keys) {
      return new Slip(readCornerAngle(keys));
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

  /** In radians. */
  static double readCornerAngle(BoundaryType.Keys keys) {
    return Math.toRadians(keys.number(CORNER_ANGLE, 25, 1, 60));
  }
}
