package rankine.manual;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Passes;
import rankine.linalg.DocExamples;
import rankine.linalg.Machine;
import rankine.linalg.Machines;

/** The pass of docs/develop/extending.md, as it stands there. */
class PassExampleTest {
  private static final int ZONES = 15;

  // example begins
  /**
   * Compiles a kernel that turns the two velocity components at n points of each zone into the
   * zone's top speed.
   */
  static Runnable topSpeed(Passes zones, DoubleArray velocity, int n, DoubleArray result) {
    Runnable kernel =
        zones.add(
            "top-speed",
            pass -> {
              Tensor v = pass.array(velocity, new int[] {n, 1, 1, 2});
              Tensor speed = pass.map(at -> Expr.dot(at.fields(v), at.fields(v)).sqrt());
              pass.copy(pass.fold(speed, Expr::max), pass.array(result, new int[] {1, 1, 1, 1}));
            });
    zones.await();
    return kernel;
  }

  // example ends

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void itFindsEachZonesTopSpeed(String device) {
    assertArrayEquals(
        IntStream.range(0, ZONES).mapToDouble(zone -> Math.max(2, 5 * zone)).toArray(),
        Machines.on(device, 1, new SingleProcess(), PassExampleTest::speeds));
  }

  private static double[] speeds(Machine machine) {
    Passes zones = new Passes(machine, machine.device().passBatching(), ZONES);
    DoubleArray velocity =
        zones.table(6, zone -> new double[] {1, 3.0 * zone, 0, 0, -4.0 * zone, 2});
    DoubleArray result = zones.array(1);
    topSpeed(zones, velocity, 3, result).run();
    double[] speeds = new double[ZONES];
    result.read(0, speeds, ZONES);
    return speeds;
  }

  @Test
  void theGuideQuotesIt() throws IOException {
    DocExamples.assertQuoted("docs/develop/extending.md", PassExampleTest.class);
  }
}
