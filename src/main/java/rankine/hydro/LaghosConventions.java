package rankine.hydro;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.physics.Material;
import rankine.physics.Problem;
import rankine.physics.Sedov;
import rankine.physics.exact.SedovSolution;
import rankine.physics.exact.SodSolution;
import rankine.physics.formula.Profile;
import rankine.physics.problems.Sod;
import rankine.support.BadInputException;

/**
 * The ways in which a {@link Problem} follows Laghos, so that it gives Laghos's digits:
 *
 * <ul>
 *   <li>Boundary attributes 1, 2 and 3 are walls across x, y and z.
 *   <li>The points' masses take the density's interpolant, and the energy may be negative.
 *   <li>A blast lies at the origin, and the mesh gets its orthant's share.
 *   <li>Thresholds are measured in the unit of time, and only stability limits the step.
 *   <li>The work of gravity is not counted.
 * </ul>
 *
 * @param blastEnergy of the blast at the origin; 0 if there is none
 * @param isSteady whether the first velocity solves the problem at all times
 * @param blastWave the exact solution of Sedov's problem, which takes milliseconds to make
 * @param shockTube the exact solution of Sod's
 */
public record LaghosConventions(
    double blastEnergy,
    boolean isSteady,
    Optional<Supplier<SedovSolution>> blastWave,
    Optional<SodSolution> shockTube) {
  /** Refuses a blast's energy that is negative or not finite. */
  public LaghosConventions {
    if (!(blastEnergy >= 0 && Double.isFinite(blastEnergy))) {
      throw new BadInputException(
          "the blast's energy (-E0) is " + blastEnergy + ", but must be finite and not negative.");
    }
  }

  static LaghosConventions of(Problem problem, int dimension) {
    return new LaghosConventions(
        problem.blastEnergy(),
        problem.isSteady(),
        problem instanceof Sedov sedov
            ? Optional.of(() -> new SedovSolution(sedov, dimension))
            : Optional.empty(),
        problem instanceof Sod ? Optional.of(new SodSolution(problem)) : Optional.empty());
  }

  static String where(Problem problem) {
    return "the problem '" + problem.name() + "'";
  }

  /** The one region, which holds all zones. */
  static Scenario.Region region(Problem problem, int dimension) {
    String where = where(problem);
    if (!problem.existsIn(dimension)) {
      throw new BadInputException(
          "%s does not exist in %sD. Use a mesh of another dimension, or -p 1 or -p 2.",
          where, dimension);
    }
    return new Scenario.Region(
        where,
        Optional.empty(),
        sharedMaterials(problem),
        new Profile(where + ": its density", new Density(problem)),
        new Profile(where + ": its specific energy", new Energy(problem)),
        false,
        IntStream.range(0, dimension)
            .mapToObj(c -> new Profile(where + ": its velocity", new Velocity(problem, c)))
            .toList());
  }

  private record Density(Problem problem) implements ToDoubleFunction<double[]> {
    @Override
    public double applyAsDouble(double[] x) {
      return problem.density(x);
    }
  }

  private record Energy(Problem problem) implements ToDoubleFunction<double[]> {
    @Override
    public double applyAsDouble(double[] x) {
      return problem.specificEnergy(x);
    }
  }

  private record Velocity(Problem problem, int component) implements ToDoubleFunction<double[]> {
    @Override
    public double applyAsDouble(double[] x) {
      return problem.velocity(x, component);
    }
  }

  /** The problem's materials, with one object for all that are alike. */
  private static Function<double[], Material> sharedMaterials(Problem problem) {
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
}
