package rankine.bench.scaling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The repeats of one case, within its series.
 *
 * @param median the repeat with the median rate; of two, the slower
 * @param spread the range of the rates over the median
 * @param speedUp the rate over that of the series' fewest ranks
 * @param efficiency the speed-up over the growth in ranks
 */
public record Point(
    Measurement median, int repeats, double spread, double speedUp, double efficiency) {
  /** A weak series can hold two sizes on one count of ranks, as a rank's share is rounded. */
  private static final Comparator<Measurement> CASES =
      Comparator.comparingInt(Measurement::ranks).thenComparingLong(Measurement::size);

  /** A series' points, by rising ranks. */
  static List<Point> of(List<Measurement> series) {
    List<Point> points = new ArrayList<>();
    for (List<Measurement> repeats :
        series.stream()
            .sorted(Comparator.comparingDouble(Measurement::rate))
            .collect(
                Collectors.groupingBy(run -> run, () -> new TreeMap<>(CASES), Collectors.toList()))
            .values()) {
      Measurement median = repeats.get((repeats.size() - 1) / 2);
      Measurement base = points.isEmpty() ? median : points.getFirst().median();
      double speedUp = median.rate() / base.rate();
      points.add(
          new Point(
              median,
              repeats.size(),
              (repeats.getLast().rate() - repeats.getFirst().rate()) / median.rate(),
              speedUp,
              speedUp * base.ranks() / median.ranks()));
    }
    return points;
  }
}
