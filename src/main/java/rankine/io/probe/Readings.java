package rankine.io.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.hydro.Simulation;

/** Reads the present fields at spots. The methods are collective. */
final class Readings {
  private final Communicator comm;
  private final Simulation simulation;
  private final int width;
  private final Locator locator;
  private final Evaluator evaluator;

  /** On a periodic mesh. */
  private final Optional<SpotImages> images;

  final ProbeExecutor executor;

  Readings(Simulation simulation, boolean hasFixedGauges) {
    comm = simulation.machine().comm();
    this.simulation = simulation;
    width = Columns.of(simulation).count();
    executor = new ProbeExecutor(simulation.machine());
    ZoneRecord record = new ZoneRecord(simulation);
    locator = new Locator(simulation, record, executor, hasFixedGauges);
    evaluator = new Evaluator(simulation, record, executor);
    images =
        simulation.spaces().periods().isEmpty()
            ? Optional.empty()
            : Optional.of(new SpotImages(simulation));
  }

  /**
   * Seeks the spots at their places, as if they had never been found. A remap shifts a curved wall
   * a little, so a spot that no zone holds then takes the nearest point of a zone beside it.
   */
  void seek(List<SamplePoint> spots) {
    locator.forget(spots);
    images.ifPresent(SpotImages::forget);
    var _ = at(spots);
    List<SamplePoint> lost = spots.stream().filter(spot -> !spot.isHeld).toList();
    if (!lost.isEmpty()) {
      lost.forEach(spot -> spot.clings = true);
      var _ = at(lost);
      lost.forEach(spot -> spot.clings = false);
    }
  }

  /** A row for each spot, on all ranks; see {@link Columns#isInside}. */
  List<double[]> at(List<SamplePoint> spots) {
    return spots.isEmpty() ? List.of() : start(spots).get();
  }

  /** A row for each place. So many are read together, and hold their zones meanwhile. */
  List<double[]> at(Stream<double[]> places, int batch) {
    return places
        .map(place -> new SamplePoint(place, false))
        .gather(Gatherers.windowFixed(batch))
        .flatMap(spots -> at(spots).stream())
        .toList();
  }

  /**
   * Starts a reading whose rows may be collected after the simulation has gone on. All ranks must
   * do that once, before the next reading.
   */
  Supplier<List<double[]>> start(List<SamplePoint> spots) {
    List<SamplePoint> sought = images.map(each -> each.with(spots)).orElse(spots);
    double time = simulation.clock().time();
    Runnable search = locator.start(sought);
    CompletableFuture<double[]> own =
        CompletableFuture.supplyAsync(
            () -> {
              search.run();
              return evaluator.rows(time, sought);
            },
            executor);
    return () -> {
      double[] found = own.join();
      locator.settle(sought);
      int[] sources =
          images
              .map(each -> each.adopt(spots))
              .orElseGet(() -> IntStream.range(0, spots.size()).toArray());
      double[] all = new double[spots.size() * width];
      for (int k = 0; k < spots.size(); k++) {
        if (spots.get(k).isHere()) {
          System.arraycopy(found, sources[k] * width, all, k * width, width);
        }
      }
      comm.allReduce(all, all.length, Communicator.Reduction.SUM);
      List<double[]> rows = new ArrayList<>(spots.size());
      for (int at = 0; at < all.length; at += width) {
        rows.add(Arrays.copyOfRange(all, at, at + width));
      }
      return rows;
    };
  }
}
