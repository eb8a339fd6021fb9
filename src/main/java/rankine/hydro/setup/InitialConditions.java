package rankine.hydro.setup;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.hydro.Scenario;
import rankine.physics.Material;
import rankine.physics.Model;
import rankine.physics.Problem;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * The one model of a problem that set-up knows. A case and a {@link Problem} both become this.
 *
 * @param fills the last that holds a zone's centre gives the zone its material and state
 * @param originBlast the energy of a blast at the origin, of which the mesh gets its orthant's
 *     share
 * @param boundaries the case whose conditions hold; else attributes 1, 2 and 3 are walls
 * @param likeLaghos whether the points' masses take the density's interpolant, and the energy may
 *     be negative
 */
public record InitialConditions(
    String where,
    List<Fill> fills,
    List<Scenario.Blast> blasts,
    double originBlast,
    Optional<Scenario> boundaries,
    boolean likeLaghos) {
  /**
   * What some zones hold at t = 0.
   *
   * @param extent all zones, if there is none
   * @param material by a zone's centre
   * @param heat the pressure, or else the specific internal energy
   */
  record Fill(
      String where,
      Optional<Scenario.Extent> extent,
      Function<double[], Material> material,
      Scenario.Field density,
      Scenario.Field heat,
      boolean isPressure,
      List<Scenario.Field> velocity) {}

  /** Refuses a model that has no initial state, or none in that dimension. */
  public static InitialConditions of(Model model, int dimension) {
    Symmetry symmetry = model.symmetry();
    if (!symmetry.fits(dimension) || (symmetry != Symmetry.PLANAR && model instanceof Problem)) {
      throw new BadInputException(
          Text.format(
              "the symmetry %s of '%s' needs a Scenario on a %dD mesh.",
              symmetry, model.name(), symmetry.radialAxis() + 1));
    }
    return switch (model) {
      case Scenario scenario -> ofCase(scenario, dimension);
      case Problem problem -> ofProblem(problem, dimension);
      default ->
          throw new BadInputException(
              "the model '"
                  + model.name()
                  + "' has no initial state. Implement Problem, or give a Scenario.");
    };
  }

  private static InitialConditions ofCase(Scenario scenario, int dimension) {
    if (scenario.acceleration().length < dimension
        || scenario.regions().stream().anyMatch(region -> region.velocity().size() < dimension)) {
      throw new BadInputException(
          scenario.where()
              + ": the case has fewer axes than this "
              + dimension
              + "D mesh. Give it its own mesh.");
    }
    List<Fill> fills =
        scenario.regions().stream()
            .map(
                region ->
                    new Fill(
                        region.where(),
                        Optional.of(region.extent()),
                        _ -> region.material(),
                        region.density(),
                        region.heat(),
                        region.isPressure(),
                        region.velocity()))
            .toList();
    return new InitialConditions(
        scenario.where(), fills, scenario.blasts(), 0, Optional.of(scenario), false);
  }

  /** The problem's materials, with one object for all that are alike. */
  private static Function<double[], Material> shared(Problem problem) {
    Map<List<Object>, Material> known = new ConcurrentHashMap<>();
    AtomicReference<Material> latest = new AtomicReference<>();
    return x -> {
      Material own = problem.material(x);
      Material found = latest.get();
      if (found == null || !found.isLike(own)) {
        found = known.computeIfAbsent(List.of(own.law(), own.constants()), _ -> own);
        latest.set(found);
      }
      return found;
    };
  }

  private static InitialConditions ofProblem(Problem problem, int dimension) {
    String where = "the problem '" + problem.name() + "'";
    if (!problem.existsIn(dimension)) {
      throw new BadInputException(
          where + " does not exist in " + dimension + "D. Use a mesh of another dimension.");
    }
    Fill fill =
        new Fill(
            where,
            Optional.empty(),
            shared(problem),
            new Scenario.Field(where + ": its density", problem::density),
            new Scenario.Field(where + ": its specific energy", problem::specificEnergy),
            false,
            IntStream.range(0, dimension)
                .mapToObj(
                    c -> new Scenario.Field(where + ": its velocity", x -> problem.velocity(x, c)))
                .toList());
    return new InitialConditions(
        where, List.of(fill), List.of(), problem.blastEnergy(), Optional.empty(), true);
  }
}
