package rankine.hydro.boundary.conditions;

import java.util.List;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;

/** A boundary at which the gas stands still. */
public record Fixed() implements BoundaryCondition {
  private static final String NAME = "fixed";

  /** Reads it from a case. */
  public static final class Type implements BoundaryType {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<String> keys() {
      return List.of();
    }

    @Override
    public BoundaryCondition read(Keys keys) {
      return new Fixed();
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Constraint constraint() {
    return Constraint.FIXED;
  }
}
