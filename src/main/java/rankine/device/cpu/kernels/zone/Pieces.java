package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rankine.device.expr.Program;

/**
 * A program whose steps are reordered into short pieces. A processor overlaps only about two trips
 * of a loop, so a long chain of steps is spread over several pieces, and later steps fill the gaps.
 *
 * @param cuts the first step of each piece, and the end of the last
 */
record Pieces(Program program, IntArrayList cuts) {
  /** Larger pieces run no faster, and take the JIT compiler much longer. */
  private static final int OPERATIONS = 60;

  /** The cycle of a piece after which no step begins in it. */
  private static final int LAST_CYCLE = 40;

  static Pieces of(Program given) {
    List<Program.Step> steps = given.steps();
    int[] numbers = new int[steps.size()];
    Arrays.fill(numbers, -1);
    List<Program.Step> ordered = new ArrayList<>();
    IntArrayList cuts = IntArrayList.from(0);
    while (ordered.size() < steps.size()) {
      int[] ready = new int[steps.size()];
      for (int at = 0, operations = 0; at < steps.size() && operations < OPERATIONS; at++) {
        Program.Step step = steps.get(at);
        int begins = numbers[at] < 0 ? firstCycle(step, numbers, ready) : Integer.MAX_VALUE;
        if (begins <= LAST_CYCLE) {
          List<Integer> operands = new ArrayList<>(step.operands());
          operands.replaceAll(operand -> numbers[operand]);
          numbers[at] = ordered.size();
          ordered.add(new Program.Step(step.op(), step.value(), operands));
          ready[at] = begins + latency(step);
          operations += latency(step) == 0 ? 0 : 1;
        }
      }
      cuts.add(ordered.size());
    }
    return new Pieces(
        new Program(ordered, given.outputs().stream().map(step -> numbers[step]).toList()), cuts);
  }

  private static int firstCycle(Program.Step step, int[] numbers, int[] ready) {
    int cycle = 0;
    for (int operand : step.operands()) {
      cycle = Math.max(cycle, numbers[operand] < 0 ? Integer.MAX_VALUE : ready[operand]);
    }
    return cycle;
  }

  /** In cycles, as on AMD's Zen 3. */
  private static int latency(Program.Step step) {
    return switch (step.op()) {
      case CONSTANT, INPUT, NEGATE -> 0;
      case DIVIDE -> 13;
      case SQRT -> 20;
      default -> 4;
    };
  }
}
