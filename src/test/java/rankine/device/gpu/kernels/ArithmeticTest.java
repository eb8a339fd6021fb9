package rankine.device.gpu.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;
import rankine.device.DoubleArray;
import rankine.device.KernelDump;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.Kernel;
import rankine.linalg.Machines;
import rankine.support.threads.Team;

/** The branch-free division and square root of common.cuh, against Java's. */
class ArithmeticTest {
  private static final double[] SPECIAL = {
    0, -0.0, 1, -3, 1e-310, 1e-300, 1e200, Double.POSITIVE_INFINITY, Double.NaN
  };

  private static final int PAIRS = 4096;

  private static void check(String formula, DoubleBinaryOperator exact) {
    Machines.assumeGpu();
    SplittableRandom random = new SplittableRandom(5);
    double[] a = random.doubles(PAIRS, -300, 300).map(Math::exp).toArray();
    double[] b = random.doubles(PAIRS, -300, 300).map(Math::exp).toArray();
    for (int i = 0; i < SPECIAL.length * SPECIAL.length; i++) {
      a[i] = SPECIAL[i % SPECIAL.length];
      b[i] = SPECIAL[i / SPECIAL.length];
    }
    String text =
        KernelSource.of("pairs", new Definitions()).text()
            + "struct Pairs { double *a, *b; };\n"
            + "extern \"C\" __global__ void pairs(const Pairs p) {\n"
            + ("  EACH(i, " + PAIRS + ") { double a = p.a[i], b = p.b[i]; p.a[i] = ")
            + (formula + "; }\n}\n");
    double[] found = new double[PAIRS];
    try (CudaDevice device = new CudaDevice(0, new Team(1), KernelDump.NOWHERE, _ -> {})) {
      // The device has begun to compile these, which must end before it closes.
      device.vectorKernels();
      byte[] code = device.build(() -> new KernelSource("pairs", text)).get();
      DoubleArray results = device.doubles(a);
      new Kernel(device.load(code), "pairs", device.stream(), 64, 0)
          .put(results)
          .put(device.doubles(b))
          .launch(1);
      results.read(0, found, PAIRS);
    }
    for (int i = 0; i < PAIRS; i++) {
      double expected = exact.applyAsDouble(a[i], b[i]);
      double slack = Double.isFinite(expected) ? 2 * Math.ulp(expected) : 0;
      assertEquals(expected, found[i], slack, a[i] + ", " + b[i]);
    }
  }

  @Test
  void aQuotientIsWithinTwoUlps() {
    check("quotient(a, b)", (a, b) -> a / b);
  }

  @Test
  void aRootIsWithinTwoUlps() {
    check("root(a)", (a, _) -> Math.sqrt(a));
  }
}
