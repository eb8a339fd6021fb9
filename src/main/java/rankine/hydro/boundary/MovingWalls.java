package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.Projectors;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Meter;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scheme;
import rankine.linalg.Vector;

/**
 * Steers the nodes of curved walls and pistons, whose sides must keep g = N · (W - v) at zero for
 * the normal N and the wall's velocity W. Each stage gives them the normal acceleration that does
 * so, and leaves the rest to the velocity solve.
 *
 * <p>Within a step W is taken as linear in time, so a kink or a jump in it leaves no drift. A
 * curved wall takes up the force along the mesh's own ∫ φ n dS, or the pressure would draw its
 * nodes into bunches. That differs from N by the error of the discretisation, as does the wall's
 * work from zero.
 */
final class MovingWalls implements WallConstraints.Curves, AutoCloseable {
  /** The share of a step by which a Runge-Kutta stage looks ahead for the rate of g. */
  private static final double LEAD = 1.0 / 32;

  final FormulaFaults faults;

  private final Stage stage;
  private final int dimension;
  private final boolean looksAhead;
  private final DoubleSupplier lead;
  private final RowPasses rows;
  private final WallNormals normals;
  private final WallLayer layer;
  private final List<BoundaryCondition> pistons;
  private final PassKernels.Indices inLayer;
  private final Supplier<PassKernels.Source> projectors;

  /** By side and piston, its share of the side's faces. */
  private final DoubleArray shares;

  /**
   * For the work: the normals' orthonormal basis, the force that the wall left, and its reaction.
   */
  private final DoubleArray kept;

  private final Meter work;
  private final Runnable weightless;
  private final Runnable constrain;
  private final Runnable complete;
  private final Runnable count;
  private final Runnable turn;
  private final Runnable project;
  private double release;

  /**
   * Collective.
   *
   * @param matrices with room for one more, which nobody reads
   */
  MovingWalls(
      Faces boundary,
      WallNodes walls,
      RowPasses rows,
      Projectors matrices,
      HydroSettings settings,
      Stage stage) {
    this.stage = stage;
    this.rows = rows;
    dimension = boundary.dimension();
    looksAhead = settings.scheme() != Scheme.RK2_AVERAGE;
    lead = () -> settings.scheme() == Scheme.RK2_AVERAGE ? 0 : LEAD * stage.length;
    normals = new WallNormals(boundary, walls, rows, stage, looksAhead ? lead : null);
    pistons =
        boundary.scenario().conditions().stream()
            .filter(condition -> !condition.velocity().isEmpty())
            .toList();
    layer = new WallLayer(boundary, rows, !pistons.isEmpty(), stage);
    inLayer = rows.indices(place -> layer.rows.place(rows.rows[place]));
    PassKernels.Indices entries =
        rows.indices(
            place -> {
              int found = Arrays.binarySearch(matrices.rows(), rows.rows[place]);
              return dimension * dimension * (found < 0 ? matrices.rows().length : found);
            });
    projectors = () -> new PassKernels.Source(entries, matrices.entries(), 0, 1);
    IntFunction<WallNode> nodes = place -> Objects.requireNonNull(walls.nodes[rows.rows[place]]);
    shares =
        rows.passes.table(
            normals.sides * pistons.size(),
            place ->
                Arrays.copyOf(
                    nodes.apply(place).sides().stream()
                        .flatMapToDouble(side -> pistons.stream().mapToDouble(side::share))
                        .toArray(),
                    normals.sides * pistons.size()));
    kept = rows.passes.array((normals.sides + 2) * dimension);
    work = new Meter(rows.passes, rows::share);
    faults =
        new FormulaFaults(
            rows.passes,
            RowPasses.fields(1),
            dimension,
            pistons.stream().flatMap(piston -> piston.velocity().stream()).toList());
    Optional<Vector> pushes =
        normals
            .areas()
            .filter(_ -> Arrays.stream(walls.signs).anyMatch(sign -> sign == 0))
            .map(_ -> rows.compact(dimension));
    weightless =
        pushes.map(vector -> normals.areas().orElseThrow().weightless(vector)).orElse(() -> {});
    constrain = rows.passes.add("constrain", pass -> constrain(pass, pushes));
    complete =
        rows.passes.add(
            "accelerate",
            pass -> {
              Tensor before = rows.gatherWhole(pass, () -> stage.result);
              Tensor normal = pass.gather(Passes.at(inLayer, () -> layer.acceleration), vector());
              Tensor after = rows.scatterWhole(pass, () -> stage.result);
              pass.each(at -> at.set(after, at.get(before).plus(at.get(normal))));
            });
    count = rows.passes.add("wall-work", this::count);
    DoubleArray sliding =
        rows.passes.table(1, place -> new double[] {nodes.apply(place).isDriven() ? 0 : 1});
    boolean remaps = settings.remapping().isOn();
    turn = remaps ? rows.passes.add("turn", pass -> turn(pass, sliding, false)) : () -> {};
    project = remaps ? rows.passes.add("project", pass -> turn(pass, sliding, true)) : () -> {};
    rows.passes.await();
  }

  private int[] vector() {
    return RowPasses.fields(dimension);
  }

  /**
   * A Runge-Kutta stage gets N · a = dg/dt + g / dt, which also removes any drift. One of RK2Avg
   * gets N · a = 2 g / dt at the step's middle, so that its mean velocity follows the wall.
   */
  private void constrain(PassBuilder pass, Optional<Vector> weightlessPushes) {
    Tensor x = rows.gatherWhole(pass, () -> stage.position);
    Tensor v = rows.gatherWhole(pass, () -> stage.velocity);
    Tensor force = rows.gatherWhole(pass, () -> stage.result);
    Optional<Tensor> unborne = weightlessPushes.map(vector -> rows.gather(pass, vector));
    WallNormals.View view = normals.new View(pass);
    Tensor own = pass.array(shares, RowPasses.fields(normals.sides * pistons.size()));
    FormulaFaults.Guard guard = faults.in(pass);
    Tensor rate = pass.scalar(() -> (looksAhead ? 1 : 2) / stage.length);
    Function<Iteration, Expr[][]> now =
        wallVelocities(pass, guard, own, x, pass.scalar(() -> looksAhead ? stage.share : 0.5));
    Tensor advance = pass.scalar(lead);
    Function<Iteration, Expr[][]> later =
        !looksAhead
            ? now
            : wallVelocities(
                pass,
                guard,
                own,
                pass.map(at -> at.get(v).fma(at.get(advance), at.get(x))),
                pass.scalar(() -> stage.share + LEAD));
    Tensor matrix = pass.scatter(projectors, RowPasses.fields(dimension * dimension));
    Tensor acceleration = pass.scatter(Passes.at(inLayer, () -> layer.acceleration), vector());
    Tensor left = rows.scatterWhole(pass, () -> stage.result);
    Tensor forWork = pass.array(kept, RowPasses.fields((normals.sides + 2) * dimension));
    pass.each(
        at -> {
          NormalFrame frame = NormalFrame.of(view.normals(at, false));
          Expr[] gaps = gaps(frame.normals(), now.apply(at), at.fields(v));
          Expr[] ahead =
              looksAhead ? gaps(view.normals(at, true), later.apply(at), at.fields(v)) : gaps;
          at.setLine(
              acceleration,
              Tensor.FIELD,
              frame.shortest(
                  Expr.vector(
                      gaps.length,
                      side ->
                          (looksAhead
                                  ? ahead[side].minus(gaps[side]).fma(1 / LEAD, gaps[side])
                                  : gaps[side])
                              .times(at.get(rate)))));
          at.setLine(matrix, Tensor.FIELD, frame.projector());
          Expr[] given = at.fields(force);
          Expr[] rest =
              NormalFrame.tangential(
                  NormalFrame.of(view.pushes(at)).units(),
                  unborne
                      .map(pushes -> Expr.axpy(Expr.of(-1), at.fields(pushes), given))
                      .orElse(given));
          at.setLine(left, Tensor.FIELD, rest);
          at.setLine(
              forWork,
              Tensor.FIELD,
              Stream.concat(
                      Arrays.stream(frame.units()),
                      Stream.of(rest, Expr.axpy(Expr.of(-1), given, rest)))
                  .flatMap(Arrays::stream)
                  .toArray(Expr[]::new));
        });
  }

  private static Expr[] gaps(Expr[][] normals, Expr[][] walls, Expr[] velocity) {
    return Expr.vector(
        normals.length,
        side -> Expr.dot(normals[side], Expr.axpy(Expr.of(-1), velocity, walls[side])));
  }

  /** W by side and component, at these places and that share of the way through the step. */
  private Function<Iteration, Expr[][]> wallVelocities(
      PassBuilder pass, FormulaFaults.Guard guard, Tensor own, Tensor x, Tensor share) {
    List<Tensor> ends =
        pistons.isEmpty()
            ? List.of()
            : Stream.of(
                    pass.scalar(() -> stage.start), pass.scalar(() -> stage.start + stage.length))
                .map(
                    time -> guard.finite(pass.mapFields(at -> formulas(at, own, x, time)), x, time))
                .toList();
    return at -> {
      Expr[][] bySide = new Expr[normals.sides][];
      Arrays.setAll(
          bySide,
          side ->
              Expr.vector(
                  dimension,
                  c -> {
                    Expr sum = Expr.ZERO;
                    for (int piston = 0; piston < pistons.size(); piston++) {
                      Expr first = at.get(ends.getFirst().field(piston * dimension + c));
                      Expr blend =
                          at.get(ends.getLast().field(piston * dimension + c))
                              .minus(first)
                              .fma(at.get(share), first);
                      sum = blend.fma(at.get(own.field(side * pistons.size() + piston)), sum);
                    }
                    return sum;
                  }));
      return bySide;
    };
  }

  /** Each piston's velocity in turn; zero at a node that it does not touch. */
  private Expr[] formulas(Iteration at, Tensor own, Tensor x, Tensor time) {
    Expr[] place = at.fields(x);
    BoundaryCondition.Point point = new BoundaryCondition.Point(place, place, place, at.get(time));
    return Expr.vector(
        pistons.size() * dimension,
        k -> {
          Expr touches =
              IntStream.range(0, normals.sides)
                  .mapToObj(side -> at.get(own.field(side * pistons.size() + k / dimension)))
                  .reduce(Expr.ZERO, Expr::plus);
          return Expr.ifLess(
              Expr.ZERO,
              touches,
              point.valueOf(pistons.get(k / dimension).velocity().get(k % dimension)),
              Expr.ZERO);
        });
  }

  /** The power is v · R + w · (Mv a - f), for the reaction R and the force f that it leaves. */
  private void count(PassBuilder pass) {
    Tensor v = rows.gatherWhole(pass, () -> stage.velocity);
    Tensor forWork = pass.array(kept, RowPasses.fields((normals.sides + 2) * dimension));
    Tensor normal = pass.scatter(Passes.at(inLayer, () -> layer.velocity), vector());
    work.integrate(
        pass,
        () -> stage.duration,
        pass.map(
            at -> {
              Expr[][] parts = new Expr[normals.sides + 2][];
              Arrays.setAll(
                  parts, k -> at.fields(forWork.part(Tensor.FIELD, k * dimension, dimension)));
              Expr[] velocity = at.fields(v);
              Expr[] along = NormalFrame.tangential(Arrays.copyOf(parts, normals.sides), velocity);
              Expr[] w = Expr.axpy(Expr.of(-1), along, velocity);
              at.setLine(normal, Tensor.FIELD, w);
              return Expr.dot(velocity, parts[normals.sides + 1])
                  .minus(pistons.isEmpty() ? Expr.ZERO : Expr.dot(w, parts[normals.sides]));
            }));
  }

  /** Sets the projectors, and may project the stage's result at the nodes that no piston drives. */
  private void turn(PassBuilder pass, DoubleArray sliding, boolean projects) {
    WallNormals.View view = normals.new View(pass);
    Tensor slides = pass.array(sliding, RowPasses.fields(1));
    Tensor released = pass.scalar(() -> release);
    Tensor matrix = pass.scatter(projectors, RowPasses.fields(dimension * dimension));
    pass.each(
        at -> {
          Expr[] entries = NormalFrame.of(view.normals(at, false)).projector();
          at.setLine(
              matrix,
              Tensor.FIELD,
              Expr.vector(
                  entries.length,
                  k ->
                      Expr.ifLess(
                          Expr.ZERO,
                          at.get(slides).times(at.get(released)),
                          Expr.of(k % (dimension + 1) == 0 ? 1 : 0),
                          entries[k])));
        });
    if (projects) {
      Tensor before = rows.gatherWhole(pass, () -> stage.result);
      Tensor after = rows.scatterWhole(pass, () -> stage.result);
      pass.each(
          at -> {
            Expr[] given = at.fields(before);
            Expr[] along =
                NormalFrame.tangential(NormalFrame.of(view.normals(at, false)).units(), given);
            at.setLine(
                after,
                Tensor.FIELD,
                Expr.vector(
                    dimension, c -> Expr.ifLess(Expr.ZERO, at.get(slides), along[c], given[c])));
          });
    }
  }

  /** Before an attempt at a step. Collective. */
  void begin() {
    normals.begin();
  }

  /** Prepares the stage's force for the velocity solve. Collective. */
  void applyConstraints() {
    normals.measure(lead.getAsDouble());
    weightless.run();
    constrain.run();
    layer.subtractInertia();
  }

  /** Adds the normal acceleration to that solve's result. */
  void complete() {
    complete.run();
  }

  void countWork() {
    count.run();
    layer.countWork();
  }

  /** This rank's since the last call. */
  double takeWork() {
    return work.take() + (pistons.isEmpty() ? 0 : layer.work.take());
  }

  void renew(DoubleArray massWeights) {
    layer.renew(massWeights);
  }

  private void measure(Vector position, double releases) {
    stage.position = position;
    release = releases;
    normals.begin();
    normals.measure(0);
  }

  @Override
  public void turnTo(Vector position) {
    measure(position, 0);
    turn.run();
  }

  @Override
  public void project(Vector position, Vector vector) {
    measure(position, 0);
    stage.result = vector;
    project.run();
  }

  @Override
  public void release(Vector position) {
    measure(position, 1);
    turn.run();
  }

  @Override
  public void close() {
    normals.close();
    layer.close();
  }
}
