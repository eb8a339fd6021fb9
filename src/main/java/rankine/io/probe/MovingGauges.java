package rankine.io.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.hydro.Simulation;
import rankine.io.cases.CaseOutput.Gauge;
import rankine.io.checkpoint.Checkpoint;
import rankine.support.Notices;

/**
 * Carries the moving gauges through remaps. A remap takes the nodes away from the material, so
 * their positions are noted before it and sought anew after it. The methods are collective.
 */
final class MovingGauges {
  private final Simulation simulation;
  private final Readings readings;
  private final Notices notices;
  private final List<String> names = new ArrayList<>();
  private final List<SamplePoint> spots = new ArrayList<>();

  /** Ends the reading that may be under way. */
  private final Runnable collect;

  /** Takes all gauges with their points, and keeps those that move. */
  MovingGauges(
      Simulation simulation,
      List<Gauge> gauges,
      List<SamplePoint> points,
      Readings readings,
      Runnable collect,
      Notices notices) {
    this.simulation = simulation;
    this.readings = readings;
    this.collect = collect;
    this.notices = notices;
    for (int k = 0; k < gauges.size(); k++) {
      if (gauges.get(k).moving()) {
        names.add(gauges.get(k).name());
        spots.add(points.get(k));
      }
    }
    if (!spots.isEmpty()) {
      simulation.composition().ifPresent(mixed -> mixed.surround(this::notePlaces, this::seek));
    }
  }

  private void notePlaces() {
    collect.run();
    Columns columns = Columns.of(simulation);
    List<double[]> rows = readings.at(spots);
    for (int k = 0; k < rows.size(); k++) {
      if (columns.isInside(rows.get(k))) {
        spots.get(k).moveTo(columns.position(rows.get(k)), spots.get(k).shift);
      }
    }
  }

  private void seek() {
    int[] held = IntStream.range(0, spots.size()).filter(k -> spots.get(k).isHeld).toArray();
    readings.seek(spots);
    for (int k : held) {
      if (!spots.get(k).isHeld) {
        notices.warn(
            "the moving gauge %s left the mesh at t = %.8g, so its rows end there.",
            names.get(k), simulation.clock().time());
      }
    }
  }

  /** Their present coordinates, for a checkpoint. */
  byte[] places() {
    notePlaces();
    return Checkpoint.bytes(spots.stream().flatMapToDouble(spot -> Arrays.stream(spot.origin)));
  }

  /**
   * Puts them at a checkpoint's {@link #places}, if it has any, after its state has been loaded.
   */
  void moveTo(double[] places) {
    if (places.length > 0) {
      int size = simulation.spaces().dimension();
      for (int k = 0; k < spots.size(); k++) {
        SamplePoint spot = spots.get(k);
        spot.moveTo(Arrays.copyOfRange(places, k * size, (k + 1) * size), spot.shift);
      }
      seek();
    }
  }
}
