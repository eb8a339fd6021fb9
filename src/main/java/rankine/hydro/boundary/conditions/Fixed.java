package rankine.hydro.boundary.conditions;

import java.util.List;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;

/** A boundary at which the gas stands still. Having no keys, it is its own type. */
public record Fixed() implements BoundaryCondition, BoundaryType {

  @Override
  public String name() {
    return "fixed";
  }

  @Override
  public List<String> keys() {
    return List.of();
  }

  @Override
  public BoundaryCondition read(Keys keys) {
    return this;
  }

  @Override
  public Constraint constraint() {
    return Constraint.FIXED;
  }
}
