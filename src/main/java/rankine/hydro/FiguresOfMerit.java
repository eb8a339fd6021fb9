package rankine.hydro;

import java.util.LinkedHashMap;
import java.util.Map;
import rankine.comm.Communicator;
import rankine.hydro.lagrange.Counters;

/**
 * Laghos's rates, as totals over all ranks. Each time is the slowest rank's.
 *
 * @param major the velocity solve, the forces and the update together
 * @param iterations of the velocity solves, as the mean over the components
 * @param stages the attempts times the scheme's counted stages
 */
public record FiguresOfMerit(
    Rate velocitySolve,
    Rate energySolve,
    Rate forces,
    Rate update,
    Rate major,
    double iterations,
    long stages,
    long updates) {
  /**
   * Work, in millions of dofs or points, and the ranks' seconds for it. A timer includes the wait
   * for other ranks, so uneven work shows best in the update, which has no messages.
   */
  public record Rate(double work, OverRanks timer) {
    public double seconds() {
      return timer.max();
    }

    public double perSecond() {
      return seconds() > 0 ? work / seconds() : 0;
    }
  }

  static FiguresOfMerit gather(Communicator comm, Sizes sizes, Counters counters, long stages) {
    double kinematic = 1e-6 * sizes.kinematicDofs().doubleValue();
    double energy = 1e-6 * sizes.energyDofs().doubleValue();
    double iterations = (double) counters.velocityIterations / sizes.dimension();
    double solveTime = counters.seconds(Counters.Phase.VELOCITY_SOLVE);
    double forceTime = counters.seconds(Counters.Phase.FORCES);
    double updateTime = counters.seconds(Counters.Phase.UPDATE);
    double energyTime = counters.seconds(Counters.Phase.ENERGY_SOLVE);
    double solve = kinematic * iterations;
    double force = (double) stages * (kinematic + energy);
    double update = 1e-6 * (double) counters.updates * sizes.points().doubleValue();
    return new FiguresOfMerit(
        new Rate(solve, OverRanks.of(comm, solveTime)),
        new Rate(energy * (double) counters.energySolves, OverRanks.of(comm, energyTime)),
        new Rate(force, OverRanks.of(comm, forceTime)),
        new Rate(update, OverRanks.of(comm, updateTime)),
        new Rate(solve + force + update, OverRanks.of(comm, solveTime + forceTime + updateTime)),
        iterations,
        stages,
        counters.updates);
  }

  /** Millions of dofs times stages in a second of the major kernels. */
  public double fom0() {
    return new Rate(forces.work, major.timer).perSecond();
  }

  /** The timers by their names in a record, in the order of the printed line. */
  public Map<String, OverRanks> timers() {
    Map<String, OverRanks> timers = new LinkedHashMap<>();
    timers.put("t1", velocitySolve.timer);
    timers.put("t2", forces.timer);
    timers.put("t3", update.timer);
    timers.put("tt", major.timer);
    timers.put("energy_solve", energySolve.timer);
    return timers;
  }
}
