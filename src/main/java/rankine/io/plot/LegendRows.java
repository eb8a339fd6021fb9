package rankine.io.plot;

import java.util.List;

/** The room for a legend. A viewer's font may be wider than ours, so long names get a row each. */
final class LegendRows {
  private static final int ROW = 20;

  private LegendRows() {}

  static boolean isColumn(List<String> names) {
    return names.stream().mapToInt(name -> name.length() + 6).sum() > 60;
  }

  static int height(List<String> names) {
    return ROW * (isColumn(names) ? names.size() : Math.min(1, names.size()));
  }
}
