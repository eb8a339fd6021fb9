package rankine.linalg.dense;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The grids of ranks that are worth a closer look. A grid may leave ranks idle, as a prime number
 * of them often should.
 */
final class Grids {
  /**
   * Up to here every count of parts is tried; beyond, a geometric ladder and the divisors next to
   * it.
   */
  private static final int DENSE = 24;

  private static final int KEPT_PER_DEPTH = 6;

  /** On more ranks each grid takes many steps to fit, so deep splits of k keep fewer. */
  private static final int MANY_RANKS = 1 << 16;

  private static final int KEPT_AMONG_MANY = 2;

  private Grids() {}

  private record Candidate(Triple grid, double cost) {}

  static List<Integer> divisors(int number) {
    List<Integer> divisors = new ArrayList<>();
    for (int divisor = 1; divisor <= number / divisor; divisor++) {
      if (number % divisor == 0) {
        divisors.addAll(List.of(divisor, number / divisor));
      }
    }
    return divisors;
  }

  /**
   * The cheapest first. Memory decides how far k can be split, so each extent of that keeps its
   * best few.
   */
  static List<Triple> promising(Triple sizes, int ranks) {
    TreeSet<Integer> divisors = new TreeSet<>(divisors(ranks));
    TreeSet<Integer> ladder = new TreeSet<>();
    for (int count = 1; count <= ranks / count; count += 1 + count / DENSE) {
      ladder.add(count);
      ladder.add(divisors.tailSet(count).first());
    }
    long[] counts =
        ladder.stream()
            .mapToLong(Integer::longValue)
            .filter(count -> count * count <= ranks)
            .toArray();
    Map<Long, List<Candidate>> byDepth = new TreeMap<>();
    consider(byDepth, sizes, 1, 1, 1);
    for (int i = 0; i < counts.length; i++) {
      for (int j = i; j < counts.length && counts[i] * counts[j] * counts[j] <= ranks; j++) {
        long small = counts[i];
        long middle = counts[j];
        long large = ranks / (small * middle);
        consider(byDepth, sizes, large, middle, small);
        consider(byDepth, sizes, middle, large, small);
        consider(byDepth, sizes, large, small, middle);
        consider(byDepth, sizes, small, large, middle);
        consider(byDepth, sizes, middle, small, large);
        consider(byDepth, sizes, small, middle, large);
      }
    }
    return byDepth.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingDouble(Candidate::cost))
        .map(Candidate::grid)
        .toList();
  }

  private static void consider(
      Map<Long, List<Candidate>> byDepth, Triple sizes, long m, long n, long k) {
    // The fewest ranks that make blocks as small.
    Triple grid = sizes.cutInto(sizes.cutInto(new Triple(m, n, k)));
    double cost = Costs.floor(sizes, grid);
    List<Candidate> best =
        byDepth.computeIfAbsent(
            Math.round(4 * Math.log((double) grid.k())), _ -> new ArrayList<>());
    int kept = grid.k() > DENSE && grid.volume() > MANY_RANKS ? KEPT_AMONG_MANY : KEPT_PER_DEPTH;
    int at = best.size();
    while (at > 0 && best.get(at - 1).cost() > cost) {
      at--;
    }
    if (at < kept && best.stream().noneMatch(other -> other.grid().equals(grid))) {
      best.add(at, new Candidate(grid, cost));
      if (best.size() > kept) {
        best.removeLast();
      }
    }
  }
}
