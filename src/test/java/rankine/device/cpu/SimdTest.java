package rankine.device.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.device.cpu.internal.codegen.Dialect;
import rankine.device.cpu.internal.codegen.Frame;
import rankine.device.cpu.internal.codegen.Loop;
import rankine.device.cpu.internal.codegen.LoopPrinter;
import rankine.device.cpu.internal.codegen.ScalarDialect;
import rankine.device.cpu.internal.codegen.SimdDialect;
import rankine.device.cpu.internal.codegen.Stage;
import rankine.device.cpu.internal.vector.VectorPlans;
import rankine.device.cpu.internal.zone.ZonePlans;
import rankine.fem.Orders;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scheme;
import rankine.linalg.ConjugateGradient;
import rankine.physics.Problems;

class SimdTest {
  /** The change from scalar to SIMD code comes at an arbitrary moment, so it must change no bit. */
  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8})
  void simdLoopsGiveTheBitsOfScalarLoops(int lanes) {
    assumeTrue(Simd.widest().lanes() > 1, "the Vector API is not available");
    HydroSettings settings =
        new HydroSettings(
            Problems.numbered(7, 1),
            false,
            0,
            new Orders(3, 2, -1),
            Scheme.EULER,
            new HydroSettings.Stepping(1, 1, 0),
            HydroSettings.Solver.FAST,
            new ConjugateGradient.Stop(0, 1));
    Set<Stage> stages = new LinkedHashSet<>();
    ZonePlans.of(settings.zoneProgram(3).named(), lanes)
        .hot()
        .forEach(plan -> stages.addAll(plan.stages()));
    new VectorPlans(lanes).all().forEach(plan -> stages.addAll(plan.stages()));
    assertTrue(stages.size() > 30);
    for (Stage stage : stages) {
      assertArrayEquals(
          run(stage.loop(), new ScalarDialect()),
          run(stage.loop(), new SimdDialect(lanes)),
          stage.loop().signature());
    }
  }

  private static double[] run(Loop loop, Dialect dialect) {
    int span = loop.extent(3) * loop.lanes();
    Frame frame = new Frame(span * loop.walks().size());
    SplittableRandom random = new SplittableRandom(3);
    Arrays.setAll(frame.scratch, _ -> random.nextDouble(-1, 2));
    Arrays.fill(frame.arrays, frame.scratch);
    Arrays.fill(frame.origins, CpuArray.ORIGIN);
    frame.table = new int[6];
    frame.to = 3;
    LoopPrinter.load(loop, dialect)
        .run(frame, IntStream.range(0, loop.walks().size()).map(walk -> walk * span).toArray());
    return frame.scratch;
  }
}
