package rankine.fem.assembly;

import rankine.device.BatchShape;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.StridedMatrices;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.Strips;
import rankine.fem.basis.ZoneMap;
import rankine.linalg.BatchedGemm;
import rankine.linalg.DenseMatrix;

/** Dense algebra on a chunk of zones, on the device. All products are the dense core's. */
final class ElementAlgebra {
  private final Device device;
  private final AssemblyKernels kernels;
  private final BatchedGemm gemm;
  private final ChunkPlan chunking;
  private final int rankZones;
  private final DoubleArray spread;

  /** A matrix on the device, by columns. */
  record Table(int rows, int columns, DoubleArray entries) {}

  /** Receives the matrices of a chunk of zones, one after another, on the host. */
  @FunctionalInterface
  interface Blocks {
    void accept(int first, int count, double[] matrices);
  }

  ElementAlgebra(Device device, AssemblyKernels kernels, ChunkPlan chunking, int rankZones) {
    this.device = device;
    this.kernels = kernels;
    this.chunking = chunking;
    this.rankZones = rankZones;
    gemm = new BatchedGemm(device);
    spread = device.doubles(chunking.spreadDoubles());
  }

  Table upload(DenseMatrix matrix) {
    return new Table(
        matrix.rows(), matrix.columns(), device.doubles(matrix.transposed().entries()));
  }

  /** out = table × in + β out, for each of so many vectors in each of the strips. */
  void apply(Table table, int vectors, int strips, Strips in, double beta, Strips out) {
    gemm.multiply(
        new BatchShape(table.rows(), vectors, table.columns(), strips),
        1,
        StridedMatrices.of(table.entries(), table.rows()),
        new StridedMatrices(in.array(), in.offset(), table.columns(), in.stride(), false),
        beta,
        new StridedMatrices(out.array(), out.offset(), table.rows(), out.stride(), false));
  }

  /** out = block × in, with a square block of that size for each of the rank's zones. */
  void applyBlocks(int size, DoubleArray blocks, DoubleArray in, DoubleArray out) {
    gemm.multiply(
        new BatchShape(size, 1, size, rankZones),
        1,
        StridedMatrices.of(blocks, size).every((long) size * size),
        StridedMatrices.of(in, size).every(size),
        0,
        StridedMatrices.of(out, size).every(size));
  }

  /**
   * Element matrices: out[zone][j][a][i] = Σ_b Σ_q test[i, (b, q)] c_ab(zone, q) trial[q, j], where
   * a takes {@code side} values, and b as many as the test table has for each point.
   */
  void form(Table test, Table trial, int side, int zones, Strips coefficients, Strips out) {
    kernels.spread(
        new AssemblyKernels.Spread(
            zones, trial.rows(), trial.columns(), side * test.columns() / trial.rows()),
        trial.entries(),
        coefficients,
        spread);
    apply(test, zones * trial.columns() * side, 1, new Strips(spread, 0, 0), 0, out);
  }

  /** The zones' mass matrices Bᵀ W B, for any weights W. */
  final class Masses {
    private final Table test;
    private final Table trial;
    private final DoubleArray chunk;

    Masses(ZoneMap basis) {
      trial = upload(basis.expanded());
      test = upload(basis.expanded().transposed());
      chunk = device.doubles((long) chunking.zones() * test.rows() * test.rows());
    }

    void form(DoubleArray weights, Blocks receiver) {
      double[] matrices = new double[(int) chunk.length()];
      chunking.forEach(
          rankZones,
          (first, count) -> {
            ElementAlgebra.this.form(
                test,
                trial,
                1,
                count,
                new Strips(weights, (long) first * trial.rows(), 0),
                new Strips(chunk, 0, 0));
            chunk.read(0, matrices, count * test.rows() * test.rows());
            receiver.accept(first, count, matrices);
          });
    }
  }
}
