package rankine.mesh.topology;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedPartsTest {
  private static final int[][] SIDES = {{0, 1}, {1, 2}, {2, 0}};

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void numbersPartsAsTheyAreFirstNamedWhicheverWayRound(int size) {
    SplittableRandom random = new SplittableRandom(size);
    int zones = 3000;
    int[] vertices =
        IntStream.range(0, zones).flatMap(_ -> random.ints(0, 9).distinct().limit(size)).toArray();
    SharedParts parts =
        new SharedParts(10, size, vertices, new int[][] {IntStream.range(0, size).toArray()});
    Map<Set<Set<Integer>>, Integer> bySides = new HashMap<>();
    for (int zone = 0; zone < zones; zone++) {
      int[] own = Arrays.copyOfRange(vertices, zone * size, (zone + 1) * size);
      Set<Set<Integer>> sides =
          IntStream.range(0, size)
              .mapToObj(k -> Set.of(own[k], own[(k + 1) % size]))
              .collect(Collectors.toSet());
      bySides.putIfAbsent(sides, bySides.size());
      assertEquals(bySides.get(sides), parts.number(zone, 0));
      assertEquals(parts.number(zone, 0), parts.find(own));
      own[0] = 9;
      assertEquals(-1, parts.find(own));
    }
    assertEquals(bySides.size(), parts.count());
  }

  /** A search along all the parts at a vertex would take minutes here. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void copesWithAMillionZonesAtOneVertex() {
    int zones = 1_000_000;
    int[] fan = new int[3 * zones];
    Arrays.setAll(fan, k -> k % 3 == 0 ? 0 : k / 3 + k % 3);
    assertEquals(2 * zones + 1, new SharedParts(zones + 2, 3, fan, SIDES).count());
  }
}
