package rankine.hydro.internal.setup;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import rankine.fem.ZoneBlock;
import rankine.physics.EquationOfState;
import rankine.physics.Material;
import rankine.physics.Problem;

/** What fills the zones at t = 0. Points come as tables of a block, by component. */
interface InitialState {
  double[][] density(ZoneBlock block, double[][][] points);

  double[][] energy(ZoneBlock block, double[][][] points);

  /** Puts the materials of the block's zones into an array over the rank's zones. */
  void materials(ZoneBlock block, double[][][] centres, Material[] byZone);

  /**
   * Whether the points' masses take the density's interpolant, as in Laghos, and not the density
   * itself.
   */
  boolean interpolatesDensity();

  /** A built-in problem's. */
  final class Numbered implements InitialState {
    private final Problem problem;
    private final Map<Double, Material> gases = new ConcurrentHashMap<>();

    Numbered(Problem problem) {
      this.problem = problem;
    }

    @Override
    public double[][] density(ZoneBlock block, double[][][] points) {
      return block.evaluate(points, problem::density);
    }

    @Override
    public double[][] energy(ZoneBlock block, double[][][] points) {
      return block.evaluate(points, problem::specificEnergy);
    }

    @Override
    public void materials(ZoneBlock block, double[][][] centres, Material[] byZone) {
      double[] gammas = block.evaluate(centres, problem::gamma)[0];
      for (int zone = 0; zone < block.count(); zone++) {
        byZone[block.first() + zone] =
            gases.computeIfAbsent(
                gammas[zone], gamma -> new Material(EquationOfState.IDEAL_GAS, gamma));
      }
    }

    @Override
    public boolean interpolatesDensity() {
      return true;
    }
  }
}
