package rankine.device.cpu.internal.codegen;

import com.carrotsearch.hppc.IntArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Collects a {@link Script}. */
public final class ScriptBuilder {
  /** The steps in a passage, which keeps one to about a tenth of a millisecond. */
  private static final int PASSAGE_STEPS = 300_000;

  private final IntArrayList words = new IntArrayList();
  private final IntArrayList passages = new IntArrayList();
  private final Set<Plan> plans = new LinkedHashSet<>();

  /** For each plan that is called: the words that are to hold its place. */
  private final Map<Plan, IntArrayList> calls = new LinkedHashMap<>();

  private long steps;
  private int passageStart;

  /** Lets a slot start at that index of its array. */
  public ScriptBuilder seek(int slot, int origin) {
    words.add(Script.SEEK, slot, origin);
    return this;
  }

  /** Runs a plan, whose words the script holds once. */
  public ScriptBuilder call(Plan plan) {
    plans.add(plan);
    calls.computeIfAbsent(plan, _ -> new IntArrayList()).add(words.size() + 1);
    words.add(Script.CALL, 0);
    return spend(plan.steps());
  }

  /** Runs a plan of one loop over a range, walk i moved by {@code shifts[i]} doubles. */
  public ScriptBuilder run(Plan plan, int from, int to, int... shifts) {
    if (from >= to) {
      return this;
    }
    plans.add(plan);
    words.add(Script.RANGE, from, to);
    int first = words.size() + 1;
    plan.appendTo(words);
    for (int walk = 0; walk < shifts.length; walk++) {
      words.buffer[first + walk] += shifts[walk];
    }
    return spend(plan.steps() * (to - from));
  }

  private ScriptBuilder spend(long more) {
    steps += more;
    if (steps >= PASSAGE_STEPS) {
      endPassage();
    }
    return this;
  }

  private void endPassage() {
    if (words.size() > passageStart) {
      passages.add(passageStart);
      words.add(Script.STOP);
      passageStart = words.size();
      steps = 0;
    }
  }

  /** With the pairs by which its loops jump. */
  public Script build(int... table) {
    endPassage();
    for (Map.Entry<Plan, IntArrayList> call : calls.entrySet()) {
      for (int k = 0; k < call.getValue().size(); k++) {
        words.set(call.getValue().get(k), words.size());
      }
      call.getKey().appendTo(words);
      words.add(Script.RETURN);
    }
    return new Script(words.toArray(), passages.toArray(), table, Plan.stages(plans));
  }
}
