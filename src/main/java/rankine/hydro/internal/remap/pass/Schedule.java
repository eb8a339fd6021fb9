package rankine.hydro.internal.remap.pass;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Puts a pass's nests into phases, within which none depends on another. A GPU runs a phase's nests
 * side by side and waits once for all. At first each nest has a phase of its own.
 */
final class Schedule {
  /** The work space may grow by this share and so many items, over that of one nest a phase. */
  private static final double GROWTH = 0.125;

  private static final int ALLOWANCE = 32;

  private final List<Trip> nests;
  private final List<Buffer> pieces;

  /** By nest. */
  private final int[] phases;

  /** By piece: the nests that touch it. */
  private final int[][] users;

  Schedule(List<Trip> nests, List<Buffer> pieces) {
    this.nests = nests;
    this.pieces = pieces;
    phases = IntStream.range(0, nests.size()).toArray();
    users =
        pieces.stream()
            .map(piece -> Arrays.stream(phases).filter(k -> nests.get(k).uses(piece)).toArray())
            .toArray(int[][]::new);
  }

  /** Moves each nest as early as the work space allows. */
  void tighten() {
    int budget = (int) ((1 + GROWTH) * peak()) + ALLOWANCE;
    for (int nest = 0; nest < phases.length; nest++) {
      phases[nest] = earliest(nest);
      while (peak() > budget) {
        phases[nest]++;
      }
    }
  }

  private int earliest(int nest) {
    int phase = 0;
    for (int before = 0; before < nest; before++) {
      if (phases[before] >= phase && nests.get(nest).dependsOn(nests.get(before))) {
        phase = phases[before] + 1;
      }
    }
    return phase;
  }

  /** A gathered piece is there from the start. */
  private int birth(int piece) {
    return pieces.get(piece).isGathered ? 0 : phases[users[piece][0]];
  }

  private int death(int piece) {
    int last = 0;
    for (int user : users[piece]) {
      last = Math.max(last, phases[user]);
    }
    return last;
  }

  /** The most items that are alive in one phase. */
  private int peak() {
    int[] changes = new int[phases.length + 1];
    for (int piece = 0; piece < users.length; piece++) {
      changes[birth(piece)] += pieces.get(piece).length;
      changes[death(piece) + 1] -= pieces.get(piece).length;
    }
    int peak = 0;
    for (int phase = 0, alive = 0; phase < phases.length; phase++) {
      alive += changes[phase];
      peak = Math.max(peak, alive);
    }
    return peak;
  }

  /** Phase after phase. */
  List<Trip> nests() {
    return IntStream.range(0, phases.length)
        .boxed()
        .sorted(Comparator.comparingInt(nest -> phases[nest]))
        .map(nests::get)
        .toList();
  }

  /**
   * Gives each piece the lowest place that is free all its life, the largest first. Returns the
   * work space's length.
   */
  int place() {
    List<Integer> placed = new ArrayList<>();
    int end = 0;
    for (int next :
        IntStream.range(0, users.length)
            .boxed()
            .sorted(Comparator.comparingInt(each -> -pieces.get(each).length))
            .toList()) {
      Buffer piece = pieces.get(next);
      for (int earlier : placed) {
        Buffer other = pieces.get(earlier);
        if (birth(earlier) <= death(next)
            && birth(next) <= death(earlier)
            && other.start < piece.start + piece.length) {
          piece.start = Math.max(piece.start, other.start + other.length);
        }
      }
      placed.add(next);
      placed.sort(Comparator.comparingInt(each -> pieces.get(each).start));
      end = Math.max(end, piece.start + piece.length);
    }
    return end;
  }
}
