package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Meter;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.pass.RowSums;
import rankine.fem.space.Spaces;
import rankine.linalg.Vector;
import rankine.support.threads.Team;

/**
 * The zones at the walls whose nodes have a prescribed normal motion. The mass matrix couples that
 * motion to the other nodes of these zones alone, so its products need no sweep of the mesh.
 */
final class WallLayer implements AutoCloseable {
  final RowPasses rows;

  /**
   * Compact, and zero but on the walls: their normal acceleration a, and their normal velocity w.
   */
  final Vector acceleration;

  final Vector velocity;
  final Meter work;

  private final ZoneMap values;
  private final RowSums sums;
  private final Vector inertia;
  private final Runnable weigh;
  private final Runnable multiply;
  private final Runnable subtract;
  private final Runnable count;
  private DoubleArray massWeights;

  /** For the zones at these rows. Only pistons do work. Collective. */
  WallLayer(Faces boundary, RowPasses walls, boolean hasPiston, Stage stage) {
    Spaces spaces = boundary.spaces();
    int dimension = spaces.dimension();
    int nodes = spaces.shape().nodes();
    int points = spaces.shape().points();
    int[] zones = zonesAt(walls, spaces);
    rows =
        new RowPasses(
            boundary.machine(),
            spaces,
            Arrays.stream(zones).flatMap(zone -> Arrays.stream(spaces.nodeRows(zone))));
    Passes passes = new Passes(boundary.machine(), spaces.batching(), zones.length);
    int[] compact = passes.places(nodes, k -> rows.places(spaces.nodeRows(zones[k])));
    PassKernels.Indices inCompact = passes.kernels.indices(compact);
    values = spaces.rule().values();
    sums = new RowSums(passes, nodes, dimension, compact, rows.rows.length, rows.shared);
    acceleration = rows.compact(dimension);
    velocity = rows.compact(dimension);
    inertia = rows.compact(dimension);
    work = new Meter(passes);
    DoubleArray weights = passes.array(points);
    massWeights = weights;
    int[] atPoints = Maps.rows(values, 1);
    int[] atNodes = Maps.columns(values, dimension);
    PassKernels.Indices ownPoints = passes.indices(points, k -> spaces.places(zones[k], points));
    weigh =
        passes.add(
            "layer-masses",
            pass ->
                pass.copy(
                    pass.gather(
                        () -> new PassKernels.Source(ownPoints, massWeights, 0, 0), atPoints),
                    pass.array(weights, atPoints)));
    multiply =
        passes.add(
            "layer-mass",
            pass ->
                pass.copy(
                    massTimes(
                        pass,
                        weights,
                        pass.gather(Passes.at(inCompact, () -> acceleration), atNodes)),
                    sums.terms(pass, atNodes)));
    subtract = rows.passes.add("layer-inertia", pass -> subtract(pass, spaces, stage));
    count =
        !hasPiston
            ? () -> {}
            : passes.add(
                "layer-work",
                pass -> {
                  PassKernels.Indices inWhole =
                      passes.indices(nodes, k -> spaces.nodeRows(zones[k]));
                  Tensor whole = pass.gather(Passes.at(inWhole, () -> stage.result), atNodes);
                  Tensor momentum =
                      massTimes(
                          pass,
                          weights,
                          pass.gather(Passes.at(inCompact, () -> velocity), atNodes));
                  work.integrate(
                      pass,
                      () -> stage.duration,
                      pass.sum(pass.map(at -> Expr.dot(at.fields(momentum), at.fields(whole)))));
                });
    passes.await();
    rows.passes.await();
  }

  private Tensor massTimes(PassBuilder pass, DoubleArray weights, Tensor nodal) {
    Tensor atPoints = Maps.apply(pass, values, nodal);
    Tensor masses = pass.array(weights, Maps.rows(values, 1));
    return Maps.apply(
        pass, values.transposed(), pass.map(at -> at.get(atPoints).times(at.get(masses))));
  }

  /** Takes up the mass matrix's weights, at first and after each change. */
  void renew(DoubleArray weights) {
    massWeights = weights;
    weigh.run();
  }

  /** Takes Mv a from the stage's force, and clears the components that are held. Collective. */
  void subtractInertia() {
    multiply.run();
    sums.sum(0, null, inertia);
    subtract.run();
  }

  /** Counts w · Mv times the stage's whole acceleration. */
  void countWork() {
    count.run();
  }

  @Override
  public void close() {
    sums.close();
  }

  private void subtract(PassBuilder pass, Spaces spaces, Stage stage) {

    Tensor before = rows.gatherWhole(pass, () -> stage.result);
    Tensor own = rows.gather(pass, inertia);
    Tensor free = rows.mask(pass, spaces.restriction().fixed());
    Tensor after = rows.scatterWhole(pass, () -> stage.result);
    pass.each(at -> at.set(after, at.get(before).minus(at.get(own)).times(at.get(free))));
  }

  private static int[] zonesAt(RowPasses walls, Spaces spaces) {
    boolean[] listed = new boolean[spaces.rows()];
    Arrays.stream(walls.rows).forEach(row -> listed[row] = true);
    boolean[] touches = new boolean[spaces.zoneCount()];
    Team team = walls.passes.machine.team();
    team.forRanges(
        touches.length,
        (_, from, to) -> {
          for (int zone = from; zone < to; zone++) {
            for (int row : spaces.nodeRows(zone)) {
              touches[zone] |= listed[row];
            }
          }
        });
    return IntStream.range(0, touches.length).filter(zone -> touches[zone]).toArray();
  }
}
