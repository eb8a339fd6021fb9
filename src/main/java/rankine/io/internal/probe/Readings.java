package rankine.io.internal.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import rankine.comm.Communicator;
import rankine.device.Device;
import rankine.hydro.Simulation;
import rankine.linalg.Machine;
import rankine.support.Team;

/** Reads the present fields at spots. The methods are collective. */
final class Readings {
  private final Communicator comm;
  private final Simulation simulation;
  private final int width;
  private final Locator locator;
  private final Evaluator evaluator;

  /** A GPU should not wait for the host's arithmetic. A CPU has no core to spare for it. */
  final Executor executor;

  /** Shares out what the executor runs. Beside a GPU's step, the machine's threads are not free. */
  final Team team;

  Readings(Communicator comm, Simulation simulation) {
    this.comm = comm;
    this.simulation = simulation;
    width = Columns.of(simulation).count();
    Machine machine = simulation.massMoments().layout().machine();
    Device device = machine.device();
    executor = device.isAsynchronous() ? ForkJoinPool.commonPool() : Runnable::run;
    team = device.isAsynchronous() ? new Team(1) : machine.team();
    locator = new Locator(comm, simulation, device, team);
    evaluator = new Evaluator(comm, simulation, team);
  }

  /** Seeks the spots at their places, as if they had never been found. */
  void seek(List<Spot> spots) {
    for (Spot spot : spots) {
      spot.zone = Spot.NOWHERE;
      spot.isHeld = false;
    }
    var _ = at(spots);
  }

  /** A row for each spot, on all ranks; see {@link Columns#isInside}. */
  List<double[]> at(List<Spot> spots) {
    return start(spots).get();
  }

  /**
   * The same, with rows that may be collected after the simulation has gone on. All ranks must do
   * that once, before the next reading.
   */
  Supplier<List<double[]>> start(List<Spot> spots) {
    double time = simulation.clock().time();
    Runnable search = locator.start(spots);
    CompletableFuture<double[]> own =
        CompletableFuture.supplyAsync(
            () -> {
              search.run();
              return evaluator.rows(time, spots);
            },
            executor);
    return () -> {
      double[] all = own.join();
      locator.settle(spots);
      for (int k = 0; k < spots.size(); k++) {
        if (!spots.get(k).isHere()) {
          Arrays.fill(all, k * width, (k + 1) * width, 0);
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
