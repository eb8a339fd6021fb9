package rankine.physics;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.device.expr.Expr;
import rankine.physics.burn.ProgrammedBurn;
import rankine.physics.strength.Solids;

/**
 * All that the point function is generated from, whatever the mesh and the first state.
 *
 * @param laws all equations of state that any zone has
 * @param gravity a constant acceleration, with an entry for each axis
 * @param energySource per volume and time, of the present position
 * @param variables what the points carry beside their mass
 * @param burn lights the explosives
 */
public record Physics(
    Symmetry symmetry,
    Viscosity viscosity,
    ZoneLaws laws,
    double[] gravity,
    Function<Expr[], Expr> energySource,
    List<PointVariable> variables,
    ProgrammedBurn burn,
    Solids solids) {

  /** That of a problem, on a mesh of that dimension. */
  public static Physics of(Problem problem, int dimension) {
    return new Physics(
        Symmetry.PLANAR,
        problem.viscosity(),
        problem.laws(),
        IntStream.range(0, dimension).mapToDouble(problem::gravity).toArray(),
        problem::energySource,
        List.of(),
        ProgrammedBurn.NONE,
        Solids.NONE);
  }

  public int dimension() {
    return gravity.length;
  }

  public boolean hasGravity() {
    return Arrays.stream(gravity).anyMatch(component -> component != 0);
  }

  public Physics with(Viscosity other) {
    return new Physics(symmetry, other, laws, gravity, energySource, variables, burn, solids);
  }
}
