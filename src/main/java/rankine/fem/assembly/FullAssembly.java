package rankine.fem.assembly;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.Strips;
import rankine.fem.pass.Passes;
import rankine.fem.space.Spaces;
import rankine.linalg.DenseMatrix;
import rankine.linalg.Machine;
import rankine.linalg.MatrixRows;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/**
 * The operators as matrices, for zones of any shape. F is assembled when it is first needed after
 * an update.
 */
public final class FullAssembly implements Assembly {
  private final Machine machine;
  private final Spaces spaces;
  private final Halo halo;
  private final ElementAlgebra algebra;
  private final PointData points;
  private final ForceMatrix forces;
  private final AssemblyKernels kernels;
  private final WeightedSquare square;
  private final ElementAlgebra.Table toBernstein;
  private final Vector localScratch;
  private boolean assembled;

  /** For spaces arranged by {@link ChunkPlan#BATCHING}. Collective. */
  public FullAssembly(Machine machine, Spaces spaces, ChunkPlan chunking, AssemblyKernels kernels) {
    this.machine = machine;
    this.spaces = spaces;
    halo = new Halo(spaces.continuousLayout(machine), spaces.shared());
    algebra = new ElementAlgebra(machine.device(), kernels, chunking, spaces.zoneCount());
    points = new PointData(machine.device(), spaces, chunking, kernels, algebra);
    forces = new ForceMatrix(machine.device(), spaces, chunking, algebra, points);
    this.kernels = kernels;
    Passes zones = new Passes(machine, spaces.batching(), spaces.zoneCount());
    square =
        new WeightedSquare(spaces, zones, zones.kernels.indices(spaces.restriction().nodeRows()));
    zones.await();
    toBernstein = algebra.upload(spaces.element().toBernstein().expanded());
    localScratch = spaces.localLayout(machine).vector();
  }

  /** The components that no wall holds. Collective. */
  public FreeUnknowns freeComponents() {
    return new FreeUnknowns(
        machine, spaces, kernels, halo, spaces.dimension(), spaces.restriction().fixed());
  }

  /** All nodes, whose one matrix serves every component. Collective. */
  public FreeUnknowns nodes() {
    return new FreeUnknowns(machine, spaces, kernels, halo, 1, new byte[spaces.rows()]);
  }

  public Halo halo() {
    return halo;
  }

  /**
   * This rank's rows of the mass matrix of those unknowns, with these weights at the points.
   * Collective.
   */
  public MatrixRows mass(FreeUnknowns unknowns, DoubleArray weights) {
    int entries = spaces.shape().nodes() * spaces.shape().nodes();
    double[] zoneMatrices = new double[Math.multiplyExact(spaces.zoneCount(), entries)];
    algebra.new Masses(spaces.rule().values())
        .form(
            weights,
            (first, count, matrices) ->
                System.arraycopy(matrices, 0, zoneMatrices, first * entries, count * entries));
    return MatrixRows.of(
        unknowns.partition,
        unknowns.partition,
        new MassRows(machine, spaces, unknowns, zoneMatrices),
        machine.team());
  }

  @Override
  public double update(FieldValues fields) {
    assembled = false;
    return points.update(fields);
  }

  @Override
  public double[] zoneRates(FieldValues fields) {
    update(fields);
    return points.zoneRates();
  }

  private ForceMatrix forces() {
    if (!assembled) {
      forces.assemble();
      assembled = true;
    }
    return forces;
  }

  @Override
  public void force(Vector force, Vector velocity, @Nullable Vector work) {
    forces().force(force.local());
    halo.startSum(force);
    if (work != null) {
      work(velocity, work);
    }
    halo.finishSum(force);
  }

  @Override
  public void work(Vector velocity, Vector work) {
    forces().work(velocity.local(), work.local());
  }

  /** Keeps the inverse of each block, so it needs neither the diagonal nor a tolerance. */
  @Override
  public LocalMass localMass(DoubleArray weights, DoubleArray inverseDiagonal) {
    int size = spaces.shape().l2Dofs();
    ElementAlgebra.Masses masses = algebra.new Masses(spaces.rule().localValues());
    DoubleArray inverses = machine.device().doubles((long) spaces.zoneCount() * size * size);
    return new LocalMass() {
      @Override
      public void prepare() {
        masses.form(
            weights,
            (first, count, matrices) -> {
              machine.team().forRanges(count, (_, from, to) -> invert(matrices, size, from, to));
              inverses.write((long) first * size * size, matrices, count * size * size);
            });
      }

      @Override
      public void solve(Vector b, double tolerance) {
        algebra.applyBlocks(size, inverses, b.local().data(), localScratch.local().data());
        b.copy(localScratch);
      }
    };
  }

  private static void invert(double[] matrices, int size, int from, int to) {
    int entries = size * size;
    for (int at = from * entries; at < to * entries; at += entries) {
      DenseMatrix block =
          new DenseMatrix(size, size, Arrays.copyOfRange(matrices, at, at + entries));
      System.arraycopy(block.inverse().entries(), 0, matrices, at, entries);
    }
  }

  @Override
  public double reportedNormSquared(Vector field) {
    DeviceVector coefficients = localScratch.local();
    algebra.apply(
        toBernstein,
        spaces.zoneCount(),
        1,
        new Strips(field.local().data(), 0, 0),
        0,
        new Strips(coefficients.data(), 0, 0));
    return machine.device().vectorKernels().dot(coefficients, coefficients);
  }

  @Override
  public double weightedSquare(DoubleArray weights, Vector x, Vector scratch) {
    return square.of(weights, x);
  }

  @Override
  public void close() {
    forces.close();
    halo.close();
  }
}
