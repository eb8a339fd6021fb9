package rankine.hydro.boundary.conditions;

import java.util.List;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;

/** A surface with vacuum outside. */
public record Free() implements BoundaryCondition {
  private static final String NAME = "free";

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
      return new Free();
    }
  }

  @Override
  public String name() {
    return NAME;
  }
}
