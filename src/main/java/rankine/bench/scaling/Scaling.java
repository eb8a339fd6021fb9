package rankine.bench.scaling;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What stays fixed as ranks are added. */
public enum Scaling {
  /** The whole problem. */
  STRONG,
  /** Each rank's share. */
  WEAK;

  /** The one that joins the runs into fewer series. */
  public static Scaling of(List<Measurement> runs) {
    List<Measurement> shown = StudySetting.distinguish(runs);
    return WEAK.series(shown).size() < STRONG.series(shown).size() ? WEAK : STRONG;
  }

  /** Runs that differ only in their ranks, in the order in which they first appear. */
  List<List<Measurement>> series(List<Measurement> runs) {
    return List.copyOf(
        runs.stream()
            .collect(
                Collectors.groupingBy(
                    run -> List.of(run.label(), fixedSize(run)),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values());
  }

  long fixedSize(Measurement run) {
    return this == WEAK ? run.size() / run.ranks() : run.size();
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
