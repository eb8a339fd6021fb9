package rankine.device.cpu.loop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.device.cpu.loop.MoveLoops.End;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.x86.Processor;

class ShufflesTest {
  private static final int SOURCE = 1;
  private static final int TARGET = 2;

  /** A sum's bits depend on its order, so equal bits show that each place kept its order. */
  @ParameterizedTest(name = "{0} lanes, {1} components, {2} vectors")
  @CsvSource({"8, 1, 2", "8, 2, 5", "8, 3, 40", "4, 3, 5"})
  void addsAsSingleMovesWould(int lanes, int components, int vectors) {
    Random random = new Random(vectors);
    int stride = lanes * vectors;
    double[] sources = random.doubles(components * (long) stride, -1, 1).toArray();
    double[] expected = random.doubles(sources.length, -1, 1).toArray();
    Frame frame = new Frame(2L * sources.length);
    int target = CpuArray.ORIGIN + sources.length;
    frame.bindScratch(SOURCE, CpuArray.ORIGIN);
    frame.bindScratch(TARGET, target);
    System.arraycopy(sources, 0, frame.scratch, CpuArray.ORIGIN, sources.length);
    System.arraycopy(expected, 0, frame.scratch, target, sources.length);

    Shuffles shuffles = new Shuffles(lanes);
    for (int move = 0; move < 5 * stride; move++) {
      int from = random.nextInt(stride);
      int to = random.nextInt(stride);
      shuffles.add(from, to);
      for (int c = 0; c < components; c++) {
        expected[c * stride + to] += sources[c * stride + from];
      }
    }
    PairTable table = new PairTable();
    ScriptBuilder script = new ScriptBuilder();
    shuffles
        .drain(table)
        .run(
            script,
            MoveLoops.shuffling(
                Kind.ADD, lanes, components, new End(SOURCE, 0), new End(TARGET, 1)),
            MoveLoops.shifts(components, 0, stride, 0, stride));
    script.build(table.toArray()).run(frame);
    assertArrayEquals(expected, Arrays.copyOfRange(frame.scratch, target, target + sources.length));
  }

  @Test
  void aVectorFromTwoOthersIsOneShuffle() {
    assumeTrue(Processor.runsAvx512(8), "no machine code for AVX-512");
    Shuffles shuffles = new Shuffles(8);
    for (int lane = 0; lane < 8; lane++) {
      shuffles.add(lane % 2 * 40 + 7 - lane, 16 + lane);
    }
    assertEquals(new PairTable.Span(0, Shuffles.PAIRS), shuffles.drain(new PairTable()));
  }
}
