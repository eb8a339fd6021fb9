package rankine.physics.exact;

import java.util.List;
import java.util.Optional;
import rankine.physics.formula.Profile;

/**
 * The formulas of a case's {@code [exact]}, in place and time. The velocity has one for each axis,
 * or none.
 */
public record ExactSolution(
    Optional<Profile> density, Optional<Profile> pressure, List<Profile> velocity) {
  public static final ExactSolution NONE =
      new ExactSolution(Optional.empty(), Optional.empty(), List.of());

  public boolean isEmpty() {
    return density.isEmpty() && pressure.isEmpty() && velocity.isEmpty();
  }
}
