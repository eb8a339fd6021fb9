package rankine.fem.assembly;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.StateFields;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.pass.RowSums;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/** Finds each zone's {@link StateFields#smoothness} on the device. */
public final class SmoothnessIndicator implements AutoCloseable {
  /** Beside the jump's square, this keeps the direction continuous in a zone without a slope. */
  private static final double ISOTROPIC = 1e-6;

  private final Passes zones;
  private final int dimension;
  private final List<ZoneMap> gradients;
  private final PassKernels.Indices nodeRows;
  private final RowSums divergences;
  private final Vector sums;
  private final Vector shares;
  private final DoubleArray result;
  private final Runnable diverge;
  private final Runnable compare;
  private final Runnable count;
  private Vector position;
  private Vector velocity;

  /** Starts to compile its passes. Collective. */
  public SmoothnessIndicator(Machine machine, Spaces spaces) {
    zones = new Passes(machine, spaces.batching(), spaces.zoneCount());
    dimension = spaces.dimension();
    gradients = spaces.element().nodeGradients();
    int[] rows = spaces.restriction().nodeRows();
    int nodes = spaces.shape().nodes();
    nodeRows = zones.kernels.indices(rows);
    divergences = new RowSums(zones, nodes, 1, rows, spaces.rows(), spaces.shared());

    Layout scalar = spaces.continuousLayout(machine).withComponents(1);
    shares = scalar.vector();
    sums = scalar.vector();
    position = sums;
    velocity = sums;
    result = zones.array(StateFields.smoothness(dimension).count());
    diverge = zones.add("divergence", this::diverge);
    compare = zones.add("smoothness", this::compare);
    count =
        zones.add(
            "count",
            pass -> {
              Tensor terms = divergences.terms(pass, nodes(1));
              pass.each(at -> at.set(terms, Expr.ONE));
            });
  }

  /** The device's memory for so many nodes of zones, and rows. */
  public static double bytes(double zoneNodes, double rows) {
    return zoneNodes * (Double.BYTES + 2 * Integer.BYTES)
        + rows * (2 * Double.BYTES + Integer.BYTES);
  }

  private int[] nodes(int fields) {
    return Maps.columns(gradients.getFirst(), fields);
  }

  private List<Tensor> gradients(PassBuilder pass, Tensor nodal) {
    return gradients.stream().map(map -> Maps.apply(pass, map, nodal)).toList();
  }

  /** d = Σ cofactor(J)_ca ∂v_c/∂ξ_a / det J, or 0 at a corner that has no volume. */
  private void diverge(PassBuilder pass) {
    Tensor x = pass.gather(Passes.at(nodeRows, () -> position), nodes(dimension));
    Tensor v = pass.gather(Passes.at(nodeRows, () -> velocity), nodes(dimension));
    List<Tensor> tangents = gradients(pass, x);
    List<Tensor> slopes = gradients(pass, v);
    Tensor terms = divergences.terms(pass, nodes(1));
    pass.each(
        at -> {
          Matrix jacobian = Matrix.of(dimension, (c, axis) -> at.get(tangents.get(axis).field(c)));
          Expr growth = Expr.ZERO;
          for (int c = 0; c < dimension; c++) {
            for (int axis = 0; axis < dimension; axis++) {
              growth = jacobian.cofactor(c, axis).fma(at.get(slopes.get(axis).field(c)), growth);
            }
          }
          Expr determinant = jacobian.determinant();
          at.set(
              terms,
              Expr.ifLess(
                  determinant.abs(),
                  Expr.of(Double.MIN_NORMAL),
                  Expr.ZERO,
                  growth.over(determinant)));
        });
  }

  private void compare(PassBuilder pass) {
    Tensor sum = pass.gather(Passes.at(nodeRows, () -> sums), nodes(1));
    Tensor share = pass.gather(Passes.at(nodeRows, () -> shares), nodes(1));
    Tensor own = divergences.terms(pass, nodes(1));
    Tensor mean = pass.map(at -> at.get(sum).times(at.get(share)));
    Tensor largest =
        pass.fold(
            pass.mapFields(
                at -> new Expr[] {at.get(own).minus(at.get(mean)).abs(), at.get(own).abs()}),
            Expr::max);
    List<Tensor> slopes = gradients(pass, mean);
    Tensor squares =
        pass.sum(
            pass.mapFields(
                at ->
                    IntStream.range(0, dimension)
                        .boxed()
                        .flatMap(
                            a ->
                                IntStream.rangeClosed(0, a)
                                    .mapToObj(
                                        b -> at.get(slopes.get(a)).times(at.get(slopes.get(b)))))
                        .toArray(Expr[]::new)));
    Tensor out = pass.array(result, RowPasses.fields(StateFields.smoothness(dimension).count()));
    int nodes = gradients.getFirst().rows();
    pass.each(
        at -> {
          Expr[] values = Arrays.copyOf(at.fields(largest), out.size(Tensor.FIELD));
          System.arraycopy(
              at.fields(squares),
              0,
              values,
              StateFields.direction(0, 0),
              squares.size(Tensor.FIELD));
          Expr trace =
              IntStream.range(0, dimension)
                  .mapToObj(a -> values[StateFields.direction(a, a)])
                  .reduce(Expr.ZERO, Expr::plus);
          Expr even = values[0].squared().fma(ISOTROPIC * nodes, Expr.of(Double.MIN_NORMAL));
          Expr scale = Expr.ONE.over(even.fma(dimension, trace));
          values[2] = trace.times(1.0 / nodes).sqrt();
          for (int a = 0; a < dimension; a++) {
            for (int b = 0; b <= a; b++) {
              int entry = StateFields.direction(a, b);
              values[entry] = values[entry].plus(a == b ? even : Expr.ZERO).times(scale);
            }
          }
          at.setLine(out, Tensor.FIELD, values);
        });
  }

  /** Waits for its passes, which {@link #measure} needs. Collective. */
  public void await() {
    zones.await();
    count.run();
    divergences.sum(0, null, shares);
    zones.kernels.invert(shares.local());
  }

  /** That of the last state that was measured, batched. */
  public DoubleArray result() {
    return result;
  }

  /** Collective. */
  public void measure(Vector x, Vector v) {
    position = x;
    velocity = v;
    diverge.run();
    divergences.sum(0, null, sums);
    compare.run();
  }

  @Override
  public void close() {
    divergences.close();
  }
}
