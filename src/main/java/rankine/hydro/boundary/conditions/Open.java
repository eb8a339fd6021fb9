package rankine.hydro.boundary.conditions;

import java.util.List;
import java.util.Optional;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;
import rankine.hydro.boundary.Outside;
import rankine.physics.formula.Profile;

/** A boundary through which material flows in or out, and which waves leave without an echo. */
public record Open(Outside beyond) implements BoundaryCondition {
  public static final String NAME = "open";

  /** Reads it from a case. */
  public static final class Type implements BoundaryType {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<String> keys() {
      return List.of("material", "density", "pressure", "velocity");
    }

    @Override
    public BoundaryCondition read(Keys keys) {
      return new Open(
          new Outside(
              Optional.of("material").filter(keys::has).map(keys::material),
              Optional.of("density").filter(keys::has).map(keys::profile),
              Optional.of("pressure").filter(keys::has).map(keys::profile),
              keys.has("velocity") ? keys.vector("velocity") : List.of()));
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Optional<Outside> outside() {
    return Optional.of(beyond);
  }

  @Override
  public List<Profile> drives() {
    return beyond.formulas().filter(Profile::varies).toList();
  }
}
