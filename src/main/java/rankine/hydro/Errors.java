package rankine.hydro;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.fem.basis.Orders;
import rankine.fem.basis.Rule;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.lagrange.DensityProjection;
import rankine.linalg.Machine;
import rankine.physics.exact.SedovSolution;
import rankine.physics.formula.Profile;

/** Distances from exact solutions, on the current mesh. The methods are collective. */
public record Errors(
    Machine machine, Spaces spaces, DensityProjection projection, State state, double time) {

  /** Norms of the length of an error. */
  public record Norms(double maximum, double l1, double l2) {
    /** From each zone's greatest error, its integral and that of its square. Collective. */
    static Norms of(Communicator comm, double[][] byZone) {
      return new Norms(
          comm.max(Arrays.stream(byZone[0]).max().orElse(0)),
          comm.sum(Arrays.stream(byZone[1]).sum()),
          Math.sqrt(comm.sum(Arrays.stream(byZone[2]).sum())));
    }
  }

  /** v - v0(x), for a steady problem. */
  public Norms velocity(List<Profile> first) {
    int dimension = spaces.dimension();
    Rule rule = rule(2 * spaces.orders().kinematic() + 3);
    double[][] velocity = state.velocity().read();
    return norms(
        rule,
        block -> block.apply(rule.values(), block.gather(velocity)),
        both -> {
          double[] x = Arrays.copyOf(both, dimension);
          double squared = 0;
          for (int c = 0; c < dimension; c++) {
            squared += Math.pow(both[dimension + c] - first.get(c).at(x), 2);
          }
          return Math.sqrt(squared);
        });
  }

  /** The projected density less the blast wave's. */
  public Norms density(SedovSolution exact) {
    int dimension = spaces.dimension();
    Orders orders = spaces.orders();
    Rule rule =
        rule(
            2
                * Math.max(
                    2 * (Math.max(orders.kinematic(), orders.thermo()) + 1), orders.quadrature()));
    double[] density = projection.of(state);
    return norms(
        rule,
        block ->
            new double[][][] {
              block.apply(rule.localValues(), block.read(density, spaces.shape().l2Dofs()))
            },
        both -> {
          double squared = 0;
          for (int c = 0; c < dimension; c++) {
            squared += both[c] * both[c];
          }
          return Math.abs(both[dimension] - exact.density(Math.sqrt(squared), time));
        });
  }

  private Rule rule(int order) {
    return spaces.element().rule(Orders.pointsFor(order));
  }

  /** Integrates an error that is a function of the position and then of some fields. */
  private Norms norms(
      Rule rule, Function<ZoneBlock, double[][][]> fields, ToDoubleFunction<double[]> error) {
    double[][] positions = state.position().read();
    double[][] byZone = new double[3][spaces.zoneCount()];
    new HostSweep(spaces, machine.team())
        .run(
            block -> {
              double[][][] nodes = block.gather(positions);
              double[][][] arguments =
                  Stream.of(block.apply(rule.values(), nodes), fields.apply(block))
                      .flatMap(Arrays::stream)
                      .toArray(double[][][]::new);
              double[][] errors = block.evaluate(arguments, error);
              double[][] weighted = block.product(errors, block.volumes(rule, nodes));
              block.fold(errors, ZoneBlock.Fold.GREATEST, byZone[0]);
              block.fold(weighted, ZoneBlock.Fold.SUM, byZone[1]);
              block.fold(block.product(weighted, errors), ZoneBlock.Fold.SUM, byZone[2]);
            });
    return Norms.of(machine.comm(), byZone);
  }
}
