package rankine.fem.assembly;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.RowHooks;
import rankine.device.kernel.Tally;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowSums;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/** The operators on triangles and tetrahedra as generated passes, without a sparse matrix. */
public final class SimplexAssembly implements Assembly {
  private final Spaces spaces;
  private final PointFunction function;
  private final Passes zones;
  private final PassKernels.Indices nodeRows;
  private final RowSums sums;
  private final PassKernels.Indices heldOfForce;
  private final DoubleArray stored;
  private final DoubleArray rates;
  private final Vector localScratch;
  private final WeightedSquare square;
  private final Runnable update;
  private final Runnable push;
  private final Runnable heat;
  private final Runnable toBernstein;

  /** What the next pass works on. */
  private FieldValues fields = new FieldValues();

  private DeviceVector nodal;
  private Vector local;

  /** For spaces arranged by {@link Device#passBatching}. */
  public SimplexAssembly(Machine machine, Spaces spaces, PointFunction function) {
    this.spaces = spaces;
    this.function = function;
    zones = new Passes(machine, spaces.batching(), spaces.zoneCount());
    int[] rows = spaces.restriction().nodeRows();
    nodeRows = zones.kernels.indices(rows);
    sums =
        new RowSums(
            zones,
            spaces.shape().nodes(),
            spaces.dimension(),
            rows,
            spaces.rows(),
            spaces.shared());
    heldOfForce = sums.held(spaces.restriction().forceFixed());
    stored = zones.array(function.stored() * spaces.shape().points());
    rates = zones.array(1);
    localScratch = spaces.localLayout(machine).vector();
    nodal = localScratch.local();
    local = localScratch;
    update =
        zones.add(
            "update",
            pass ->
                new UpdatePass(spaces, function, pass, () -> fields, nodeRows)
                    .write(stored, rates));
    push = zones.add("force", this::push);
    heat = zones.add("work", this::heat);
    toBernstein =
        zones.add(
            "bernstein",
            pass ->
                pass.copy(
                    Maps.apply(pass, spaces.element().toBernstein(), unknowns(pass)),
                    pass.array(localScratch.local().data(), l2Dofs())));
    square = new WeightedSquare(spaces, zones, nodeRows);
    zones.await();
  }

  /** What it takes of the device beside the points' data, for so many zones. */
  public static double bytes(ZoneShape shape, double zones) {
    return zones
        * (Double.BYTES
                * (ZoneMatrices.entries(shape.nodes())
                    + 2.0 * ZoneMatrices.entries(shape.l2Dofs())
                    + shape.dimension() * shape.nodes()
                    + 2 * shape.l2Dofs())
            + 2.0 * Integer.BYTES * shape.nodes());
  }

  private int[] nodes() {
    return Maps.columns(spaces.rule().values(), spaces.dimension());
  }

  private int[] l2Dofs() {
    return Maps.columns(spaces.rule().localValues(), 1);
  }

  private Tensor gather(PassBuilder pass) {
    return pass.gather(
        () -> new PassKernels.Source(nodeRows, nodal.data(), 0, nodal.stride()), nodes());
  }

  private Tensor unknowns(PassBuilder pass) {
    return pass.current(() -> local.local().data(), l2Dofs());
  }

  private Tensor stored(PassBuilder pass) {
    return pass.array(stored, Maps.rows(spaces.rule().values(), function.stored()));
  }

  private void push(PassBuilder pass) {
    Tensor all = stored(pass);
    List<ZoneMap> tests = spaces.rule().tests(function.forceTerms());
    List<Tensor> parts =
        IntStream.range(0, tests.size())
            .mapToObj(
                term ->
                    Maps.apply(
                        pass,
                        tests.get(term).transposed(),
                        all.every(tests.size(), term, spaces.dimension())))
            .toList();
    Tensor terms = sums.terms(pass, nodes());
    pass.each(at -> at.set(terms, parts.stream().map(at::get).reduce(Expr.ZERO, Expr::minus)));
  }

  private void heat(PassBuilder pass) {
    Tensor velocity = gather(pass);
    Tensor all = stored(pass);
    List<ZoneMap> tests = spaces.rule().tests(function.forceTerms());
    List<Tensor> tables = tests.stream().map(map -> Maps.table(pass, map.expanded())).toList();
    Tensor power =
        pass.map(
            at -> {
              Expr sum =
                  function.hasSource() ? at.get(all.field(function.stored() - 1)) : Expr.ZERO;
              for (int k = 0; k < spaces.dimension() * tables.size(); k++) {
                sum =
                    Expr.dot(
                            at.fields(tables.get(k % tables.size())),
                            at.line(velocity.field(k / tables.size()), 0))
                        .fma(at.get(all.field(k)), sum);
              }
              return sum;
            });
    pass.copy(Maps.apply(pass, spaces.rule().localValues().transposed(), power), unknowns(pass));
  }

  @Override
  public double update(FieldValues values) {
    fields = values;
    update.run();
    return spaces.zoneCount() == 0 ? 0 : zones.kernels.largest(rates);
  }

  @Override
  public double[] zoneRates(FieldValues values) {
    update(values);
    double[] found = new double[spaces.zoneCount()];
    rates.read(0, found, found.length);
    return found;
  }

  @Override
  public void force(Vector force, Vector velocity, @Nullable Vector work) {
    push.run();
    sums.sum(0, heldOfForce, force);
    if (work != null) {
      work(velocity, work);
    }
  }

  @Override
  public void work(Vector velocity, Vector work) {
    nodal = velocity.local();
    local = work;
    heat.run();
  }

  /**
   * The continuous space's mass matrix with these weights at the points, without the rows that
   * walls hold.
   */
  public ZoneKernels.Sweep mass(DoubleArray weights) {
    ZoneMatrices matrices = new ZoneMatrices(spaces, zones, spaces.rule().values());
    Runnable multiply =
        zones.add("mass", pass -> matrices.multiply(pass, gather(pass), sums.terms(pass, nodes())));
    matrices.form(weights, false);
    zones.await();
    PassKernels.Indices held = sums.held(spaces.restriction().fixed());
    return new ZoneKernels.Sweep() {
      /** All zones count as the border. */
      @Override
      public void add(Restriction.Part part, DeviceVector x, DeviceVector y, Tally tally) {
        if (part == Restriction.Part.BORDER) {
          nodal = x;
          multiply.run();
          sums.sumOnRank(0, held, y, new PassKernels.Product(x, tally));
        }
      }

      @Override
      public Optional<HookedSweep> hooked(RowHooks hooks, HookedSweep.Rows rows) {
        return matrices
            .triangles()
            .flatMap(
                lower ->
                    zones.kernels.hooked(spaces.restriction(), spaces.shape(), lower, hooks, rows));
      }
    };
  }

  /** For the vectors of the {@link #mass}. Collective. */
  public Halo halo() {
    return sums.halo(spaces.continuousLayout(zones.machine));
  }

  /** Keeps the inverse of each block, so it needs neither the diagonal nor a tolerance. */
  @Override
  public LocalMass localMass(DoubleArray weights, DoubleArray inverseDiagonal) {
    ZoneMatrices inverses = new ZoneMatrices(spaces, zones, spaces.rule().localValues());
    Runnable multiply =
        zones.add(
            "local",
            pass -> {
              Tensor unknowns = unknowns(pass);
              inverses.multiply(pass, pass.map(at -> at.get(unknowns)), unknowns);
            });
    zones.await();
    return new LocalMass() {
      @Override
      public void prepare() {
        inverses.form(weights, true);
      }

      @Override
      public void solve(Vector b, double tolerance) {
        local = b;
        multiply.run();
      }
    };
  }

  @Override
  public double reportedNormSquared(Vector field) {
    local = field;
    toBernstein.run();
    return zones.machine.device().vectorKernels().dot(localScratch.local(), localScratch.local());
  }

  @Override
  public double weightedSquare(DoubleArray weights, Vector x, Vector scratch) {
    return square.of(weights, x);
  }

  @Override
  public void close() {
    sums.close();
  }
}
