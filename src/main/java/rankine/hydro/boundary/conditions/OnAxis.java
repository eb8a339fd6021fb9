package rankine.hydro.boundary.conditions;

import java.util.Optional;
import rankine.hydro.boundary.BoundaryCondition;

/**
 * A part of the boundary that a case leaves out, which only the axis of a symmetry may be.
 *
 * @param complaint the refusal of a face that does not lie there
 */
public record OnAxis(String complaint) implements BoundaryCondition {
  @Override
  public String name() {
    return "axis";
  }

  @Override
  public Optional<String> offAxis() {
    return Optional.of(complaint);
  }
}
