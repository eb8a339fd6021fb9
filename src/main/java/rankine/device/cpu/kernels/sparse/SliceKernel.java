package rankine.device.cpu.kernels.sparse;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import rankine.device.cpu.bytecode.GeneratedKernel;
import rankine.device.cpu.loop.CpuArray;

/**
 * The product of one slice of {@link SlicedRows}. Each row is a chain of fused multiply-adds in the
 * order of its columns, so the scalar and SIMD forms give the same bits.
 */
abstract class SliceKernel {
  /** The rows of a slice. */
  static final int HEIGHT = 8;

  static final SliceKernel SCALAR = new Scalar();

  /** By lanes, and under 0 the interleaved form. */
  private static final Map<Integer, SliceKernel> READY = new ConcurrentHashMap<>();

  private static final int WARM_UP_LENGTHS = 32;

  /**
   * y[out + i] = Σ_k values[ORIGIN + HEIGHT k + i] x[xAt + columns[k] + i], for each row i and for
   * k from {@code from} up to {@code to}.
   */
  abstract void run(
      int[] columns, double[] values, int from, int to, double[] x, int xAt, double[] y, int out);

  /** The first call for a width waits for the JIT compiler. */
  static SliceKernel of(int lanes) {
    return lanes == 1
        ? SCALAR
        : READY.computeIfAbsent(lanes, _ -> warmed(SlicePrinter.load(lanes)));
  }

  /**
   * The form for a row of {@link InterleavedRows}, whose lanes i are components: y[out + i] = Σ_k
   * values[k] x[xAt + columns[k] + i].
   */
  static SliceKernel interleaved() {
    return READY.computeIfAbsent(0, _ -> warmed(SlicePrinter.loadInterleaved()));
  }

  private static SliceKernel warmed(SliceKernel kernel) {
    int[] columns = new int[WARM_UP_LENGTHS + InterleavedRows.SUMS];
    double[] zeros = new double[CpuArray.ORIGIN + HEIGHT * WARM_UP_LENGTHS];
    GeneratedKernel.warmUp(
        call -> kernel.run(columns, zeros, 0, call % WARM_UP_LENGTHS, zeros, 0, zeros, 0));
    return kernel;
  }

  private static final class Scalar extends SliceKernel {
    /** The last row goes first, so that its bounds checks serve the rows in between. */
    @Override
    void run(
        int[] columns,
        double[] values,
        int from,
        int to,
        double[] x,
        int xAt,
        double[] y,
        int out) {
      double sum0 = 0;
      double sum1 = 0;
      double sum2 = 0;
      double sum3 = 0;
      double sum4 = 0;
      double sum5 = 0;
      double sum6 = 0;
      double sum7 = 0;
      for (int k = from; k < to; k++) {
        int entry = CpuArray.ORIGIN + HEIGHT * k;
        int column = xAt + columns[k];
        sum7 = Math.fma(values[entry + 7], x[column + 7], sum7);
        sum0 = Math.fma(values[entry], x[column], sum0);
        sum1 = Math.fma(values[entry + 1], x[column + 1], sum1);
        sum2 = Math.fma(values[entry + 2], x[column + 2], sum2);
        sum3 = Math.fma(values[entry + 3], x[column + 3], sum3);
        sum4 = Math.fma(values[entry + 4], x[column + 4], sum4);
        sum5 = Math.fma(values[entry + 5], x[column + 5], sum5);
        sum6 = Math.fma(values[entry + 6], x[column + 6], sum6);
      }
      y[out] = sum0;
      y[out + 1] = sum1;
      y[out + 2] = sum2;
      y[out + 3] = sum3;
      y[out + 4] = sum4;
      y[out + 5] = sum5;
      y[out + 6] = sum6;
      y[out + 7] = sum7;
    }
  }
}
