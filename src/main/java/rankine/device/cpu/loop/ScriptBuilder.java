package rankine.device.cpu.loop;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects a {@link Script}. It holds each plan's words once, at its start, and then the passages
 * that call them.
 */
public final class ScriptBuilder {
  /** The steps in a passage, which keeps one to about a tenth of a millisecond. */
  private static final int PASSAGE_STEPS = 300_000;

  private static final int[] UNMOVED = {};

  private final IntArrayList subroutines = new IntArrayList();
  private final Map<Plan, List<Subroutine>> known = new HashMap<>();
  private final Map<Integer, Plan> placed = new LinkedHashMap<>();

  /** Apart until the end, as one growing list would leave several times its size behind. */
  private final List<int[]> passages = new ArrayList<>();

  private final IntArrayList words = new IntArrayList();
  private long steps;

  private record Subroutine(int[] shifts, int place) {}

  /** Lets a slot start at that index of its array. */
  public ScriptBuilder seek(int slot, int origin) {
    words.add(Script.SEEK, slot);
    words.add(origin);
    return this;
  }

  /** See {@link Script#ADVANCE}. */
  public void advance(int slot, int distance) {
    words.add(Script.ADVANCE, slot, distance);
  }

  /**
   * Asks for cache lines of a slot, from that index on, without waiting for them.
   *
   * @param word {@link Script#FETCH} or {@link Script#CLAIM}
   */
  public void prefetch(int word, int slot, int index, int lines) {
    words.add(word, slot);
    words.add(index, lines);
  }

  /** See {@link Script#AWAIT}. */
  void await(int slot, int first, int own, int parts) {
    words.add(Script.AWAIT, slot);
    words.add(first, own, parts);
  }

  public ScriptBuilder call(Plan plan) {
    return call(plan, UNMOVED, 1);
  }

  /** Runs a plan of one loop over a range, walk i moved by {@code shifts[i]} doubles. */
  public ScriptBuilder run(Plan plan, int from, int to, int... shifts) {
    if (from >= to) {
      return this;
    }
    words.add(Script.RANGE);
    words.add(from, to);
    return call(plan, shifts, to - from);
  }

  /** As {@link #run}, over a short range that is {@link Script#LISTED} in the table. */
  public void runListed(Plan plan, int place, int base, int[] shifts) {
    words.add(Script.LISTED, place, base);
    call(plan, shifts, 1);
  }

  private ScriptBuilder call(Plan plan, int[] shifts, int trips) {
    words.add(Script.CALL, place(plan, shifts));
    steps += plan.steps() * trips;
    if (steps >= PASSAGE_STEPS) {
      endPassage();
    }
    return this;
  }

  private int place(Plan plan, int[] shifts) {
    List<Subroutine> forms = known.computeIfAbsent(plan, _ -> new ArrayList<>());
    for (int k = 0; k < forms.size(); k++) {
      if (Arrays.equals(forms.get(k).shifts, shifts)) {
        return forms.get(k).place;
      }
    }
    int place = subroutines.size();
    forms.add(new Subroutine(shifts, place));
    placed.put(place, plan);
    plan.appendTo(subroutines);
    subroutines.add(Script.RETURN);
    for (int walk = 0; walk < shifts.length; walk++) {
      subroutines.buffer[place + 1 + walk] += shifts[walk];
    }
    return place;
  }

  private void endPassage() {
    if (!words.isEmpty()) {
      words.add(Script.STOP);
      passages.add(words.toArray());
      words.elementsCount = 0;
      steps = 0;
    }
  }

  /** With the pairs by which its loops jump. */
  public Script build(int... table) {
    endPassage();
    int[] starts = new int[passages.size()];
    int length = subroutines.size();
    for (int k = 0; k < starts.length; k++) {
      starts[k] = length;
      length = Math.addExact(length, passages.get(k).length);
    }
    int[] all = Arrays.copyOf(subroutines.toArray(), length);
    for (int k = 0; k < starts.length; k++) {
      System.arraycopy(passages.get(k), 0, all, starts[k], passages.get(k).length);
    }
    return new Script(all, starts, table, placed);
  }
}
