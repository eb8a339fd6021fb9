package rankine.fem.assembly;

import java.util.Arrays;
import java.util.List;
import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.Device;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.Strips;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.space.Spaces;
import rankine.linalg.DenseMatrix;

/**
 * Fᵀ in compressed rows, one for each energy unknown. A row holds its zone's nodes, component by
 * component, so the element matrices are the values as they stand, and need no summing.
 */
final class ForceMatrix implements AutoCloseable {
  private final ChunkPlan chunking;
  private final ElementAlgebra algebra;
  private final PointData points;
  private final int zones;
  private final int dimension;
  private final ElementAlgebra.Table gradients;
  private final ElementAlgebra.Table localValues;
  private final ElementAlgebra.Table localFromPoints;
  private final CsrBlock block;
  private final CsrBlock.Product toL2Dofs;
  private final CsrBlock.Product toNodes;
  private final DoubleArray minusOnes;

  ForceMatrix(
      Device device, Spaces spaces, ChunkPlan chunking, ElementAlgebra algebra, PointData points) {
    this.chunking = chunking;
    this.algebra = algebra;
    this.points = points;
    zones = spaces.zoneCount();
    dimension = spaces.dimension();
    Rule rule = spaces.rule();
    List<DenseMatrix> byTerm =
        rule.tests(chunking.program().function().forceTerms()).stream()
            .map(ZoneMap::expanded)
            .toList();
    gradients =
        algebra.upload(
            DenseMatrix.of(
                spaces.shape().nodes(),
                byTerm.size() * rule.points(),
                (node, k) -> byTerm.get(k / rule.points()).at(k % rule.points(), node)));
    localValues = algebra.upload(rule.localValues().expanded());
    localFromPoints = algebra.upload(rule.localValues().transposed().expanded());
    CsrPattern pattern = pattern(spaces, spaces.stride());
    block = device.sparseKernels().block(pattern);
    toL2Dofs = block.product();
    toNodes = block.transposeProduct();
    // The energy's basis sums to 1.
    double[] constant = new double[pattern.rows()];
    Arrays.fill(constant, -1);
    minusOnes = device.doubles(constant);
  }

  /** A column is a place in a continuous vector whose components lie {@code stride} apart. */
  private static CsrPattern pattern(Spaces spaces, int stride) {
    int nodes = spaces.shape().nodes();
    int l2Dofs = spaces.shape().l2Dofs();
    int length = spaces.dimension() * nodes;
    int[] nodeRows = spaces.restriction().nodeRows();
    int[] starts = new int[spaces.zoneCount() * l2Dofs + 1];
    Arrays.setAll(starts, row -> Math.multiplyExact(row, length));
    int[] indices = new int[starts[starts.length - 1]];
    for (int zone = 0; zone < spaces.zoneCount(); zone++) {
      int first = starts[zone * l2Dofs];
      for (int k = 0; k < length; k++) {
        indices[first + k] = k / nodes * stride + nodeRows[zone * nodes + k % nodes];
      }
      for (int row = 1; row < l2Dofs; row++) {
        System.arraycopy(indices, first, indices, first + row * length, length);
      }
    }
    return new CsrPattern(spaces.dimension() * stride, starts, indices);
  }

  /** F[(i, a), j] = Σ_q (Σ_b D_ab ∂φ_i/∂ξ_b + H_a φ_i) ψ_j, from the last update. */
  void assemble() {
    long perZone = (long) localValues.columns() * dimension * gradients.rows();
    chunking.forEach(
        zones,
        (first, count) ->
            algebra.form(
                gradients,
                localValues,
                dimension,
                count,
                points.stored(first),
                new Strips(block.values(), first * perZone, 0)));
  }

  /** This rank's share of -F 1. */
  void force(DeviceVector force) {
    toNodes.apply(minusOnes, 0, force.data(), 0);
  }

  /** Fᵀ velocity + source. */
  void work(DeviceVector velocity, DeviceVector work) {
    toL2Dofs.apply(velocity.data(), 0, work.data(), 0);
    if (chunking.program().function().hasSource()) {
      chunking.forEach(
          zones,
          (first, count) ->
              algebra.apply(
                  localFromPoints,
                  count,
                  1,
                  points.stored(first).from(chunking.program().storedPerPoint() - 1),
                  1,
                  new Strips(work.data(), (long) first * localValues.columns(), 0)));
    }
  }

  @Override
  public void close() {
    block.close();
  }
}
