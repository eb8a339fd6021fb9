package rankine.hydro;

import rankine.comm.Communicator;
import rankine.hydro.lagrange.Counters;

/**
 * Laghos's rates, as totals over all ranks. Each time is the slowest rank's.
 *
 * @param major the velocity solve, the forces and the update together
 * @param iterations of the velocity solves, as the mean over the components
 * @param stages the attempts times the scheme's counted stages
 * @param fom0 millions of dofs times stages in a second of {@code major}
 */
public record FiguresOfMerit(
    Rate velocitySolve,
    Rate energySolve,
    Rate forces,
    Rate update,
    Rate major,
    double fom0,
    double iterations,
    long stages,
    long updates,
    TimerSpread timers) {

  /** Work, in millions of dofs or points, and the seconds that it took. */
  public record Rate(double work, double seconds) {
    public double perSecond() {
      return seconds > 0 ? work / seconds : 0;
    }
  }

  static FiguresOfMerit gather(Communicator comm, Sizes sizes, Counters counters, long stages) {
    TimerSpread timers = TimerSpread.gather(comm, counters);
    double kinematic = 1e-6 * sizes.kinematicDofs().doubleValue();
    double energy = 1e-6 * sizes.energyDofs().doubleValue();
    double iterations = (double) counters.velocityIterations / sizes.dimension();
    Rate velocitySolve = new Rate(kinematic * iterations, timers.velocitySolve().max());
    Rate forces = new Rate((double) stages * (kinematic + energy), timers.forces().max());
    Rate update =
        new Rate(
            1e-6 * (double) counters.updates * sizes.points().doubleValue(), timers.update().max());
    return new FiguresOfMerit(
        velocitySolve,
        new Rate(energy * (double) counters.energySolves, timers.energySolve().max()),
        forces,
        update,
        new Rate(velocitySolve.work() + forces.work() + update.work(), timers.major().max()),
        new Rate(forces.work(), timers.major().max()).perSecond(),
        iterations,
        stages,
        counters.updates,
        timers);
  }
}
