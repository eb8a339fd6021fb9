package rankine.hydro;

import rankine.comm.Communicator;
import rankine.hydro.lagrange.Counters;

/**
 * How the timers of {@link FiguresOfMerit} differ among the ranks. A timer includes the wait for
 * other ranks, so uneven work shows best in {@code update}, which has no messages.
 *
 * @param major the velocity solve, the forces and the update together
 */
public record TimerSpread(
    Seconds velocitySolve, Seconds energySolve, Seconds forces, Seconds update, Seconds major) {
  /** One timer over the ranks. */
  public record Seconds(double min, double mean, double max) {
    private static Seconds gather(Communicator comm, double own) {
      double[] extremes = {-own, own};
      comm.allReduce(extremes, extremes.length, Communicator.Reduction.MAX);
      double mean = Math.clamp(comm.sum(own) / comm.size(), -extremes[0], extremes[1]);
      return new Seconds(-extremes[0], mean, extremes[1]);
    }
  }

  static TimerSpread gather(Communicator comm, Counters counters) {
    double solve = counters.seconds(Counters.Phase.VELOCITY_SOLVE);
    double force = counters.seconds(Counters.Phase.FORCES);
    double point = counters.seconds(Counters.Phase.UPDATE);
    return new TimerSpread(
        Seconds.gather(comm, solve),
        Seconds.gather(comm, counters.seconds(Counters.Phase.ENERGY_SOLVE)),
        Seconds.gather(comm, force),
        Seconds.gather(comm, point),
        Seconds.gather(comm, solve + force + point));
  }
}
