package rankine.hydro.remap;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.device.Batching;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.Orders;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Meter;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.pass.RowSums;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.boundary.Openings;
import rankine.linalg.Vector;

/**
 * The open faces in a remap. The outside is the ghost behind each, so it enters as any upwind value
 * does. It also brings its own velocity v₀: the nodes gain Σ Q (v₀ - v) φ, and the zone the heat Σ
 * Q |v₀ - v|² / 2. What enters at the pseudo-time τ has crossed the boundary a share 1 - τ of the
 * time since the last remap ago, and takes the outside's state of that moment.
 */
final class Inflow implements AutoCloseable {
  private final Workspace work;
  private final FieldLayout layout;
  private final SweptVolumes sweeps;
  private final Openings openings;
  private final Passes passes;
  private final int dimension;
  private final PassKernels.Indices nodeRows;
  private final PassKernels.Indices ownPlaces;
  private final PassKernels.Indices ghostPlaces;
  private final PassKernels.Indices boundPlaces;
  private final PassKernels.Indices pointPlaces;
  private final RowSums pushes;
  private final RowSums heats;
  private final Vector pushed;
  private final Vector heated;
  private final Runnable fill;
  private final Runnable cross;
  private double now;
  private double since;

  /** What has entered, less what has left; and the work of the pushes at the nodes' velocity. */
  final Meter mass;

  final Meter energy;
  final Meter reactions;

  Inflow(Workspace work, SweptVolumes sweeps, Openings openings, FaceTable table) {
    this.work = work;
    this.sweeps = sweeps;
    this.openings = openings;
    layout = work.layout;
    passes = openings.passes;
    Spaces spaces = work.spaces;
    dimension = spaces.dimension();
    ZoneShape shape = spaces.shape();
    int nodes = shape.nodes() / shape.values().columns();
    int coefficients = shape.l2Dofs() / shape.localValues().columns();
    int points = SweptVolumes.facePoints(shape) / 2;
    nodeRows = indices(nodes, BoundaryFace::rows);
    ownPlaces = indices(coefficients, table::before);
    ghostPlaces = indices(coefficients, table::behind);
    boundPlaces =
        indices(2, face -> Arrays.copyOfRange(table.behind(face), coefficients, coefficients + 2));
    pointPlaces = indices(points, face -> pointsOf(face, points));
    pushes =
        new RowSums(
            passes,
            nodes,
            dimension,
            places(nodes, BoundaryFace::rows),
            spaces.rows(),
            spaces.shared());
    heated = work.kinetic.layout().vector();
    heats =
        new RowSums(
            passes,
            1,
            1,
            places(1, face -> new int[] {face.zone()}),
            heated.layout().rows(),
            spaces.shared());
    pushed = work.shift.layout().vector();
    mass = new Meter(passes);
    energy = new Meter(passes);
    reactions = new Meter(passes);
    fill = passes.add("outside", this::fill);
    cross = passes.add("cross", this::cross);
    passes.await();
  }

  private int[] places(int count, Function<BoundaryFace, int[]> ofFace) {
    return passes.places(count, face -> ofFace.apply(openings.faces.get(face)));
  }

  private PassKernels.Indices indices(int count, Function<BoundaryFace, int[]> ofFace) {
    return passes.kernels.indices(places(count, ofFace));
  }

  /** Where so many points of a face lie in {@link SweptVolumes#onFaces}. */
  private int[] pointsOf(BoundaryFace face, int points) {
    Batching batching = work.spaces.batching();
    int first = face.number() / 2 * 2 * points;
    return Arrays.stream(
            FaceTable.onFace(face.number(), work.spaces.shape().weights().length, points))
        .map(item -> batching.at(face.zone(), 2 * points * dimension, first + item))
        .toArray();
  }

  /** For a remap at that time, so long after the last. */
  void setClock(double time, double elapsed) {
    now = time;
    since = elapsed;
  }

  /** Fills the ghosts, after a stage's sweep. */
  void fill() {
    fill.run();
  }

  /** Adds to this rank's right-hand side of the velocity and to K, and counts what crosses. */
  void cross(Vector side) {
    if (passes.count > 0) {
      cross.run();
      pushes.sumOnRank(0, work.held, pushed.local(), null);
      side.combine(side, 1, pushed);
      heats.sumOnRank(0, null, heated.local(), null);
      work.kinetic.combine(work.kinetic, 1, heated);
    }
  }

  private ZoneMap onFace(LineMatrix matrix) {
    return ZoneMap.power(matrix, dimension - 1);
  }

  private Tensor gather(PassBuilder pass, Supplier<Vector> vector) {
    return pass.gather(
        Passes.at(nodeRows, vector), Maps.columns(onFace(work.spaces.shape().values()), dimension));
  }

  private Supplier<PassKernels.Source> fields(PassKernels.Indices places, int firstKind) {
    int stride = layout.perField() * work.spaces.batching().lanes();
    return () ->
        new PassKernels.Source(
            places, work.current, (long) firstKind * layout.materials() * stride, stride);
  }

  private int[] coefficients(int fields) {
    return Maps.columns(onFace(work.spaces.shape().localValues()), fields);
  }

  /** S at the face's points. */
  private Tensor swept(PassBuilder pass) {
    return pass.gather(
        () -> new PassKernels.Source(pointPlaces, sweeps.onFaces, 0, 0),
        Maps.rows(onFace(work.spaces.shape().values()), 1));
  }

  /** The outside where that map leads from the nodes, on the boundary as the remap leaves it. */
  private Function<Iteration, Openings.Beyond> outside(PassBuilder pass, LineMatrix fromNodes) {
    Tensor position = gather(pass, () -> work.state().position());
    Tensor shift = gather(pass, () -> work.shift);
    Tensor places =
        Maps.apply(pass, onFace(fromNodes), pass.map(at -> at.get(position).plus(at.get(shift))));
    Tensor first =
        Maps.apply(pass, onFace(fromNodes), gather(pass, () -> work.mixture.initialPosition));
    Tensor time = pass.scalar(() -> now - (1 - sweeps.pseudoTime()) * since);
    Openings.Source source = openings.in(pass);
    return at -> source.at(at, at.fields(places), at.fields(first), at.get(time));
  }

  /** The outside's values at the coefficients' own places, which overshoot at no jump. */
  private void fill(PassBuilder pass) {
    Orders orders = work.spaces.orders();
    double[] places =
        IntStream.rangeClosed(0, orders.thermo())
            .mapToDouble(i -> orders.thermo() == 0 ? 0.5 : (double) i / orders.thermo())
            .toArray();
    Function<Iteration, Openings.Beyond> outside =
        outside(pass, orders.kinematicBasis().values(places));
    Tensor entering = pass.fold(swept(pass), Expr::max);
    int count = layout.materials();
    Tensor fields = pass.scatter(fields(ghostPlaces, 0), coefficients(layout.count()));
    pass.each(
        at -> {
          Openings.Beyond beyond = outside.apply(at);
          Expr[] kinds = {beyond.density(), beyond.density().times(beyond.energy()), Expr.ONE};
          at.setLine(
              layout.advected(fields),
              Tensor.FIELD,
              Expr.vector(
                  layout.kinds() * count,
                  k ->
                      Expr.ifLess(
                          beyond.material().plus(-(k % count)).abs(),
                          Expr.of(0.5),
                          kinds[k / count],
                          Expr.ZERO)));
        });
    if (layout.sharpens()) {
      // With the zone's own creep behind it, nothing creeps through the face.
      pass.copy(
          pass.gather(fields(ownPlaces, FieldLayout.CREEP), coefficients(count)),
          layout.of(FieldLayout.CREEP, fields));
    }
    Tensor bounds =
        layout.advected(pass.scatter(fields(boundPlaces, 0), new int[] {2, 1, 1, layout.count()}));
    for (int end = 0; end < 2; end++) {
      Tensor bound = FieldLimits.bound(pass, layout, fields, end == 1);
      Tensor target = bounds.part(0, end, 1);
      Expr none = Expr.of(end == 1 ? -FieldLimits.UNBOUNDED : FieldLimits.UNBOUNDED);
      pass.set(target, at -> Expr.ifLess(Expr.ZERO, at.get(entering), at.get(bound), none));
    }
  }

  /** The density and the energy per volume of all materials, at the face's points. */
  private Tensor totals(PassBuilder pass, PassKernels.Indices places) {
    Tensor fields = pass.gather(fields(places, 0), coefficients(2 * layout.materials()));
    return Maps.apply(
        pass,
        onFace(Bases.of(work.spaces).bernstein()),
        pass.mapFields(at -> Expr.vector(2, kind -> Expr.sum(at.fields(layout.of(kind, fields))))));
  }

  private void cross(PassBuilder pass) {
    ZoneMap toPoints = onFace(work.spaces.shape().values());
    Function<Iteration, Openings.Beyond> outside = outside(pass, work.spaces.shape().values());
    Tensor swept = swept(pass);
    Tensor own = totals(pass, ownPlaces);
    Tensor theirs = totals(pass, ghostPlaces);
    Tensor velocity = Maps.apply(pass, toPoints, gather(pass, () -> work.state().velocity()));
    Tensor lasting = sweeps.lasting(pass);
    List<Tensor> terms =
        pass.mapLines(
            Tensor.FIELD,
            at -> {
              Expr s = at.get(swept);
              Expr[] flux =
                  Expr.vector(
                      2,
                      k ->
                          s.times(
                              Expr.ifLess(
                                  Expr.ZERO, s, at.get(theirs.field(k)), at.get(own.field(k)))));
              Expr[] v = at.fields(velocity);
              Expr[] given = outside.apply(at).velocity();
              Expr[] upwind =
                  Expr.vector(dimension, c -> Expr.ifLess(Expr.ZERO, s, given[c], v[c]));
              Expr[] jump = Expr.axpy(Expr.of(-1), v, upwind);
              Expr[] push = Expr.vector(dimension, c -> jump[c].times(flux[0]));
              Expr[] amounts = {
                flux[0],
                Expr.dot(upwind, upwind).times(0.5).fma(flux[0], flux[1]),
                Expr.dot(push, v).negate(),
                Expr.dot(push, jump).times(0.5)
              };
              return List.of(push, Expr.vector(4, k -> amounts[k].times(at.get(lasting))));
            });
    pass.copy(
        Maps.apply(pass, toPoints.transposed(), terms.getFirst()),
        pushes.terms(pass, Maps.columns(toPoints, 1)));
    Tensor sums = pass.sum(terms.getLast());
    mass.add(pass, at -> at.get(sums.field(0)));
    energy.add(pass, at -> at.get(sums.field(1)));
    reactions.add(pass, at -> at.get(sums.field(2)));
    pass.copy(sums.field(3), heats.terms(pass, RowPasses.fields(1)));
  }

  @Override
  public void close() {
    pushes.close();
    heats.close();
  }
}
