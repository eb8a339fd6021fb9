package rankine.device.cpu.loop;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Map;
import rankine.device.cpu.bytecode.Routine;

/** Goes through a {@link Script} where there is no machine code. */
final class Interpreter {
  private final int[] words;
  private final int[] table;

  /** By its place among the words. */
  private final Subroutine[] subroutines;

  private record Subroutine(Routine[] routines, int[] operands) {}

  /** With the plan that the words have at each place. */
  Interpreter(int[] words, int[] table, Map<Integer, Plan> plans) {
    this.words = words;
    this.table = table;
    subroutines = new Subroutine[plans.keySet().stream().reduce(0, Math::max) + 1];
    plans.forEach((place, plan) -> subroutines[place] = subroutine(place, plan));
  }

  private Subroutine subroutine(int place, Plan plan) {
    IntArrayList operands = new IntArrayList();
    int at = place;
    for (CompiledLoop stage : plan.stages()) {
      int walks = stage.loop().walks().size();
      operands.add(words, at + 1, walks);
      stage.loop().slots().forEach(operands::add);
      at += 1 + walks;
    }
    return new Subroutine(
        Routine.chains(plan.stages()).toArray(Routine[]::new), operands.toArray());
  }

  /** From that word to the next stop. */
  void run(int first, Frame frame) {
    frame.table = table;
    for (int at = first; words[at] != Script.STOP; ) {
      switch (words[at]) {
        case Script.SEEK -> {
          frame.origins[words[at + 1]] = words[at + 2];
          at += 3;
        }
        case Script.ADVANCE -> {
          frame.origins[words[at + 1]] += words[at + 2];
          at += 3;
        }
        case Script.LISTED -> {
          int place = frame.origins[Frame.CURSOR] + words[at + 1];
          frame.range(table[place] + words[at + 2], table[place + 1] + words[at + 2]);
          at += 3;
        }
        case Script.RANGE -> {
          frame.range(words[at + 1], words[at + 2]);
          at += 3;
        }
        case Script.CALL -> {
          Subroutine called = subroutines[words[at + 1]];
          int next = 0;
          for (Routine routine : called.routines) {
            next = routine.run(frame, called.operands, next);
          }
          at += 2;
        }
        case Script.FETCH, Script.CLAIM -> at += 4;
        default -> throw new IllegalStateException("bytecode has no word " + words[at]);
      }
    }
  }
}
