package rankine.hydro.boundary.conditions;

import java.util.List;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;

/** A surface with vacuum outside. Having no keys, it is its own type. */
public record Free() implements BoundaryCondition, BoundaryType {

  @Override
  public String name() {
    return "free";
  }

  @Override
  public List<String> keys() {
    return List.of();
  }

  @Override
  public BoundaryCondition read(Keys keys) {
    return this;
  }
}
